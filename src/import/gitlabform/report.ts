import type { Finding } from "../../errors.ts";
import { placeOf, positionOf, type YamlEntry, type YamlNode } from "../../yaml/node.ts";

/** What is found in a GitLabForm file, each once: an inherited setting is read again for every project. */
export class Report {
  readonly errors: Finding[] = [];
  readonly leftOut = new Set<string>();
  readonly notes = new Set<string>();

  error(node: YamlNode, message: string): undefined {
    this.errors.push({ severity: "error", code: "gitlabform", message, position: positionOf(node) });
  }

  leaveOut(node: YamlNode, message: string): undefined {
    this.leftOut.add(`${placeOf(node)}: left out ${message}`);
  }

  note(node: YamlNode, message: string): undefined {
    this.notes.add(`${placeOf(node)}: ${message}`);
  }

  /** The entries of what must be a map or nothing. */
  entries(node: YamlNode | undefined, what: string): Map<string, YamlEntry> {
    if (node?.kind === "map") return node.entries;
    if (node && !isNothing(node)) this.error(node, `${what} must be a map of keys and values. Check its indentation.`);
    return new Map();
  }

  /** The text of what must be one value or nothing. */
  text(node: YamlNode | undefined, what: string): string | undefined {
    if (!node || isNothing(node)) return undefined;
    return node.kind === "scalar" ? node.text : this.error(node, `${what} must be one value. Put quotes around it.`);
  }
}

const isNothing = (node: YamlNode) => node.kind === "scalar" && node.value === null;
