import { parseYaml } from "../yaml/parse.ts";
import { type CiNode, entriesOf, written } from "./tree.ts";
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

export function parseCiFile(text: string, name: string): CiFile {
  const { documents } = parseYaml(text, name, { dialect: "gitlab" });
  const [first] = documents;
  const hasHeader = entriesOf(first).has("spec") && (documents.length > 1 || entriesOf(first).size === 1);
  const [body, ...more] = documents.slice(hasHeader ? 1 : 0);
  const usable = more.length === 0 && (!body || body.kind === "map");
  return {
    name,
    spec: hasHeader ? written(first, "spec") : undefined,
    body: usable ? body : unknown(`${name} is not one map of jobs`),
  };
}

/** The folder that a glob stays within, and whether it reaches below that folder's own files. */
export function reachOf(glob: string): [folder: string, deep: boolean] {
  const fixed = glob.split(/[*?[{\\]/, 1)[0] ?? "";
  const end = fixed.lastIndexOf("/") + 1;
  return [glob.slice(0, end), /\/|\*\*/.test(glob.slice(end))];
}
