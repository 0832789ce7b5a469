import { FileError } from "../errors.ts";
import type { YamlNode } from "../yaml/node.ts";
import { parseYaml } from "../yaml/parse.ts";
import { indentContinuations } from "./indentation.ts";
import { type CiEntry, type CiMap, type CiNode, entriesOf, written } from "./tree.ts";
import { type Unknown, unknown } from "./unknown.ts";

/** One YAML file of a CI configuration, as it is written. */
export interface CiFile {
  name: string;
  /** The `spec` of its header. Only a file with one has `$[[ ]]` replaced. */
  spec: CiNode | undefined;
  /** Undefined for an empty file. */
  body: CiNode | undefined;
}

/** The files beside a configuration. Paths are relative to the repository's root and use slashes. */
export interface Repository {
  /** Those that have been asked for so far. */
  files: ReadonlyMap<string, CiFile | Unknown | undefined>;
  /** Undefined when the repository has no such file. */
  read: (path: string) => CiFile | Unknown | undefined;
  /** The files in a folder, which is empty or ends in a slash, in Git's order. */
  list: (folder: string, deep: boolean) => readonly string[] | Unknown;
}

/** The keys of a configuration that are not jobs. */
const GLOBAL_KEYS = new Set(
  "default include before_script after_script image services variables stages types cache workflow spec".split(" "),
);

export const isJobName = (key: string): boolean => !key.startsWith(".") && !GLOBAL_KEYS.has(key);

function parseDocuments(text: string, name: string): YamlNode[] {
  const parse = (source: string) => parseYaml(source, name, { dialect: "gitlab" }).documents;
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    try {
      return parse(indentContinuations(text));
    } catch {
      throw error;
    }
  }
}

const WORK_KEYS = new Set(["script", "before_script", "after_script", "image", "services", "cache", "artifacts"]);
const WORK = unknown("a condition refers to a script, an image or the like");

/** What a job does has no bearing on whether it runs, so an input that is used only there makes no new configuration. */
function withoutWork(body: CiMap): CiMap {
  const entries = new Map(body.entries);
  for (const [name, { key, value: job }] of body.entries) {
    if (GLOBAL_KEYS.has(name) || job.kind !== "map") continue;
    const kept = [...job.entries].map(([word, entry]): [string, CiEntry] => [
      word,
      WORK_KEYS.has(word) ? { ...entry, value: WORK } : entry,
    ]);
    entries.set(name, { key, value: { ...job, entries: new Map(kept) } });
  }
  return { ...body, entries };
}

export function parseCiFile(text: string, name: string): CiFile {
  const documents = parseDocuments(text, name);
  const [first] = documents;
  const hasHeader = entriesOf(first).has("spec") && (documents.length > 1 || entriesOf(first).size === 1);
  const [body, ...more] = documents.slice(hasHeader ? 1 : 0);
  const spec = hasHeader ? written(first, "spec") : undefined;
  if (!body) return { name, spec, body };
  const isOneMap = body.kind === "map" && more.length === 0;
  return { name, spec, body: isOneMap ? withoutWork(body) : unknown(`${name} is not one map of jobs`) };
}

/** The folder that a glob stays within, and whether it reaches below that folder's own files. */
export function reachOf(glob: string): [folder: string, deep: boolean] {
  const fixed = glob.split(/[*?[{\\]/, 1)[0] ?? "";
  const end = fixed.lastIndexOf("/") + 1;
  return [glob.slice(0, end), /\/|\*\*/.test(glob.slice(end))];
}
