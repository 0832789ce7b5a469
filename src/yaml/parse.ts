import * as yaml from "yaml";
import { FileError, type Finding } from "../errors.ts";
import { quote } from "../text/words.ts";
import { lineHint, NO_BREAK_HINT, NO_BREAK_SPACE, parserMessage, quoteHint } from "./hints.ts";
import type { YamlEntry, YamlMap, YamlNode, YamlScalar, YamlSource } from "./node.ts";
import { MAX_DEPTH, MAX_SYNTAX_ERRORS, parseDocuments, TOO_DEEP } from "./syntax.ts";

export interface YamlOptions {
  /** GitLab reads CI files as YAML 1.1, where `yes` is true and the last of two equal keys wins. */
  dialect?: "strict" | "gitlab";
}

export interface ParsedYaml {
  /** Documents that hold nothing are left out. */
  documents: YamlNode[];
  /** Mistakes that leave the rest of the file readable. A syntax error throws a `FileError` instead. */
  findings: Finding[];
}

/** How much aliases may add to a file, with 64 characters of text counting as one more value. */
const MAX_ALIASED_VALUES = 1_000_000;
const STRAY_SPACE = new RegExp(
  `^${NO_BREAK_SPACE.source}|${NO_BREAK_SPACE.source}$|^[\\w-]+:${NO_BREAK_SPACE.source}|^-${NO_BREAK_SPACE.source}`,
);

/** One pass of our own: the library's alias lookup and duplicate check are both quadratic. */
class TreeBuilder {
  readonly findings: Finding[] = [];
  readonly #anchors = new Map<string, { node: YamlNode; size: number } | "open">();
  readonly #source: YamlSource;
  readonly #text: string;
  readonly #strict: boolean;
  #size = 0;
  #aliased = 0;

  constructor(source: YamlSource, text: string, strict: boolean) {
    this.#source = source;
    this.#text = text;
    this.#strict = strict;
  }

  finding(offset: number, message: string): Finding {
    return { severity: "error", code: "yaml", message, position: this.#source.positionAt(offset) };
  }

  lineAt(offset: number): string {
    const start = this.#text.lastIndexOf("\n", offset - 1) + 1;
    return this.#text.slice(start, start + 500).split("\n", 1)[0] ?? "";
  }

  build(node: unknown, near: number, depth: number): YamlNode {
    if (!yaml.isNode(node))
      return { kind: "scalar", value: null, text: "", plain: true, source: this.#source, offset: near };
    const offset = node.range?.[0] ?? near;
    if (depth > MAX_DEPTH) this.#fail(offset, TOO_DEEP);
    if (yaml.isAlias(node)) return this.#alias(node.source, offset);
    const before = this.#size++;
    if (node.anchor) this.#anchors.set(node.anchor, "open");
    const built = this.#content(node, offset, depth);
    if (node.anchor) this.#anchors.set(node.anchor, { node: built, size: this.#size - before });
    return built;
  }

  #fail(offset: number, message: string): never {
    throw new FileError([...this.findings, this.finding(offset, message)]);
  }

  #content(node: yaml.Scalar | yaml.YAMLMap | yaml.YAMLSeq, offset: number, depth: number): YamlNode {
    if (this.#strict && node.tag?.startsWith("!")) {
      this.findings.push(this.finding(offset, "YAML reads a value that starts with ! as a tag. Put quotes around it."));
    }
    if (yaml.isScalar(node)) return this.#scalar(node, offset);
    if (yaml.isMap(node)) return this.#map(node, offset, depth);
    const items = node.items.map((item) => this.build(item, offset, depth + 1));
    return { kind: "list", items, tag: node.tag, source: this.#source, offset };
  }

  #alias(name: string, offset: number): YamlNode {
    const anchor = this.#anchors.get(name);
    if (anchor === "open") this.#fail(offset, `The alias *${name} is inside its own anchor. Move it out.`);
    if (!anchor) {
      const unknown =
        "This alias has no anchor above it. Define the anchor first, or put quotes around text that starts with *.";
      this.#fail(offset, quoteHint(this.lineAt(offset)) ?? unknown);
    }
    this.#size += anchor.size;
    this.#aliased += anchor.size;
    if (this.#aliased > MAX_ALIASED_VALUES) {
      this.#fail(offset, "Aliases expand this file past the limit of 1,000,000 values. Use fewer nested aliases.");
    }
    return anchor.node;
  }

  #scalar(node: yaml.Scalar, offset: number): YamlScalar {
    const { value } = node;
    const text = typeof value === "string" ? value : (node.source ?? "");
    const plain = node.type === "PLAIN";
    if (plain && this.#strict && STRAY_SPACE.test(text)) this.#fail(offset, NO_BREAK_HINT);
    this.#size += text.length >> 6;
    // YAML 1.1 makes booleans of y and n, but GitLab's parser does not.
    const typed = value === null || typeof value === "number" || (typeof value === "boolean" && text.length > 1);
    return { kind: "scalar", value: typed ? value : text, text, plain, source: this.#source, offset };
  }

  #map(node: yaml.YAMLMap, offset: number, depth: number): YamlMap {
    const entries = new Map<string, YamlEntry>();
    const own = new Set<string>();
    for (const pair of node.items) {
      const key = yaml.isCollection(pair.key) ? undefined : this.build(pair.key, offset, depth + 1);
      if (key?.kind !== "scalar") {
        this.#fail(offset, "YAML reads text that starts with { or [ as a collection. Put quotes around it.");
      }
      const value = this.build(pair.value, key.offset, depth + 1);
      if (key.plain && NO_BREAK_SPACE.test(key.text[0] ?? "")) this.#fail(key.offset, NO_BREAK_HINT);
      if (this.#strict && node.flow && pair.value === null) {
        this.#fail(
          key.offset,
          "Inside { }, a comma ends a value and each key needs a colon. Put quotes around a value that holds a comma.",
        );
      }
      if (key.plain && key.text === "<<") {
        this.#merge(entries, value, key.offset);
        continue;
      }
      if (this.#strict && own.has(key.text)) {
        this.findings.push(this.finding(key.offset, `${quote(key.text)} appears twice here. Remove or rename one.`));
      }
      own.add(key.text);
      entries.set(key.text, { key, value });
    }
    return { kind: "map", entries, source: this.#source, offset };
  }

  /** In a list, earlier maps win. GitLab's parser also lets a merge overwrite keys written above it. */
  #merge(entries: Map<string, YamlEntry>, value: YamlNode, offset: number): void {
    const merged = new Set(this.#strict ? entries.keys() : []);
    for (const map of value.kind === "list" ? value.items : [value]) {
      if (map.kind !== "map") this.#fail(offset, "<< merges maps only. Point it at an anchor on a map.");
      for (const [key, entry] of map.entries) {
        if (!merged.has(key)) entries.set(key, entry);
        merged.add(key);
      }
    }
  }
}

export function parseYaml(text: string, file: string, { dialect = "strict" }: YamlOptions = {}): ParsedYaml {
  const lineCounter = new yaml.LineCounter();
  const source: YamlSource = {
    positionAt: (offset) => {
      const { line, col } = lineCounter.linePos(offset);
      return { file, line: Math.max(line, 1), column: Math.max(col, 1) };
    },
  };
  const strict = dialect === "strict";
  const builder = new TreeBuilder(source, text, strict);
  const parsed = parseDocuments(text, strict ? "core" : "yaml-1.1", lineCounter, (offset, message) => {
    throw new FileError([builder.finding(offset, message)]);
  });

  // One slip makes several errors, on its line and below; the first says the most.
  const syntax = parsed
    .flatMap((document) => document.errors.slice(0, MAX_SYNTAX_ERRORS))
    .flatMap((error, index) => {
      const message = lineHint(error, builder.lineAt(error.pos[0])) ?? (index === 0 && parserMessage(error));
      return message ? builder.finding(error.pos[0], message) : [];
    });
  if (syntax.length > 0) {
    throw new FileError(syntax.filter((finding, index) => finding.position.line !== syntax[index - 1]?.position.line));
  }
  const documents = parsed
    .map((document) => builder.build(document.contents, 0, 0))
    .filter((root) => root.kind !== "scalar" || root.text !== "");
  return { documents, findings: builder.findings };
}
