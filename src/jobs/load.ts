import { readdirSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { UserError } from "../errors.ts";
import { readTextFile } from "../text/file.ts";
import { type CiFile, parseCiFile, type Repository } from "./file.ts";
import { anyPipeline } from "./pipeline.ts";
import { type CiConfig, resolveConfig } from "./resolve.ts";
import { type Unknown, unknown } from "./unknown.ts";

export type { CiConfig };

const MAX_LISTED = 100_000;
/** Not part of the repository, and large. */
const UNTRACKED = new Set([".git", "node_modules"]);

/** Where a path really leads: undefined when nowhere, and false when out of the root. */
function locate(root: string, path: string): string | false | undefined {
  try {
    const real = realpathSync(resolve(root, path));
    const inside = relative(realpathSync(root), real);
    return inside.split(sep)[0] !== ".." && !isAbsolute(inside) && real;
  } catch {
    return undefined;
  }
}

function readCiFile(root: string, path: string): CiFile | undefined {
  const real = locate(root, path);
  return real && statSync(real).isFile() ? parseCiFile(readTextFile(real, path), path) : undefined;
}

/** Links are listed as files and never followed, as in Git. */
function listFiles(root: string, folder: string, deep: boolean): string[] | Unknown {
  const start = locate(root, folder);
  if (start === false) return unknown("a path leads out of the repository");
  const files: string[] = [];
  const folders = start && statSync(start).isDirectory() ? [folder] : [];
  try {
    for (const parent of folders) {
      for (const entry of readdirSync(join(root, parent), { withFileTypes: true })) {
        if (!entry.isDirectory()) files.push(parent + entry.name);
        else if (deep && !UNTRACKED.has(entry.name)) folders.push(`${parent}${entry.name}/`);
      }
      if (files.length + folders.length > MAX_LISTED) return unknown("the checkout has too many files to search");
    }
  } catch {
    return unknown("a folder of the checkout cannot be read");
  }
  return files.sort();
}

/** Undefined when there is no such file. Throws for it, or a file that it may include, when that is not YAML. */
export function loadCheckoutConfig(root: string, path: string): CiConfig | undefined {
  const name = relative(root, resolve(root, path)).replaceAll(sep, "/");
  if (locate(root, name) === false) {
    throw new UserError(`${name} leads out of the repository. Name a CI configuration that is inside it.`);
  }
  const main = readCiFile(root, name);
  if (!main) return undefined;

  const files = new Map<string, CiFile | Unknown | undefined>([[name, main]]);
  const lists = new Map<string, string[] | Unknown>();
  let loading = true;
  const repository: Repository = {
    files,
    list: (folder, deep) => lists.getOrInsertComputed(`${deep} ${folder}`, () => listFiles(root, folder, deep)),
    read: (file) =>
      files.getOrInsertComputed(file, () => {
        try {
          return readCiFile(root, file);
        } catch (error) {
          if (loading || !(error instanceof UserError)) throw error;
          // A file that is named by a variable or an input is first read for some pipeline, and selection never throws.
          return unknown("an include whose path depends on the pipeline is not readable YAML");
        }
      }),
  };
  const config = { main, repository };
  resolveConfig(config, anyPipeline());
  loading = false;
  return config;
}

/** GitLab merges as for a push, so an include that only a schedule's rules select is missing. */
export function configFromMergedYaml(text: string): CiConfig {
  const main = parseCiFile(text, "merged_yaml");
  const elsewhere = unknown("the project's files are not in this checkout");
  return {
    main,
    repository: { files: new Map([[main.name, main]]), read: () => elsewhere, list: () => elsewhere },
    merged: true,
  };
}

/** Whether `workflow:name` is set for any pipeline, or may be by an include that cannot be seen. */
export function mayNamePipelines(config: CiConfig): boolean {
  const { hasName, unseen } = resolveConfig(config, anyPipeline());
  return hasName || unseen !== undefined;
}
