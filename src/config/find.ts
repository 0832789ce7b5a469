import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { cosmiconfigSync } from "cosmiconfig";
import { UserError } from "../errors.ts";
import { checkedText, readTextFile, refuseOversized } from "../text/file.ts";

const SEARCH_PLACES = ["schedules.yml", "schedules.yaml", ".gitlab/schedules.yml"];

export interface ConfigFile {
  /** The path as messages show it. */
  name: string;
  text: string;
}

/** A directory and those above it, up to the repository's root. Outside a repository, the directory alone. */
function upToRoot(start: string): string[] {
  const directories = [start];
  for (let directory = start; !existsSync(join(directory, ".git")); directory = dirname(directory)) {
    if (dirname(directory) === directory) return [start];
    directories.push(dirname(directory));
  }
  return directories;
}

export const repositoryRoot = (directory: string): string => upToRoot(directory).at(-1) ?? directory;

/**
 * cosmiconfig runs `.config/config.js` and `package.json` imports from the working directory as it is created, and no
 * option stops that. So it is created in our own directory, and its loader returns text that it cannot look into.
 */
function createExplorer() {
  const load = (_path: string, text: string) => ({ text });
  const workingDirectory = process.cwd();
  process.chdir(import.meta.dirname);
  try {
    return cosmiconfigSync("schedsync", {
      searchPlaces: SEARCH_PLACES,
      searchStrategy: "none",
      ignoreEmptySearchPlaces: false,
      loaders: { ".yml": load, ".yaml": load },
    });
  } finally {
    process.chdir(workingDirectory);
  }
}

export function searchConfigFile(cwd: string): ConfigFile | undefined {
  const explorer = createExplorer();
  for (const directory of upToRoot(cwd)) {
    const present = SEARCH_PLACES.map((place) => join(directory, place)).filter((path) => existsSync(path));
    const names = present.map((path) => relative(cwd, path));
    // Reading one and ignoring the other would delete the other's schedules.
    if (present.length > 1)
      throw new UserError(`Found both ${names.join(" and ")}. Remove one, or pick one with --config.`);
    for (const path of present) refuseOversized(relative(cwd, path), statSync(path).size);
    const found = explorer.search(directory);
    if (found) {
      const name = relative(cwd, found.filepath);
      const loaded: { text: string } | undefined = found.config;
      return { name, text: checkedText(name, loaded?.text ?? "") };
    }
    if (present.length > 0) throw new UserError(`Cannot read ${names[0]}. Check that it is a file you may read.`);
  }
  return undefined;
}

export function findConfigFile(cwd: string, given: string | undefined): ConfigFile {
  if (given !== undefined) return { name: given, text: readTextFile(resolve(cwd, given), given) };
  const file = searchConfigFile(cwd);
  if (file) return file;
  throw new UserError(
    "There is no schedules.yml here or above, up to the repository's root. Run `schedsync init`, or pass --config FILE.",
  );
}
