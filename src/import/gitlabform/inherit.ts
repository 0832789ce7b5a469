import { isPattern, matchesPath } from "../../config/project-paths.ts";
import { childOf, type YamlNode } from "../../yaml/node.ts";

/** A key of `projects_and_groups`, with its settings. */
export interface Level {
  /** As schedsync writes it: GitLabForm's `group/*` takes in subgroups, and `*` is everything. */
  path: string;
  settings: YamlNode;
}

export const EVERYTHING = "**";

export const pathOf = (key: string): string => key.replace(/(^|\/)\*$/, "$1**");

export function hasFlag(node: YamlNode | undefined, key: string, value: boolean): boolean {
  const flag = childOf(node, key);
  return flag?.kind === "scalar" && flag.value === value;
}

export const isInheritanceFlag = (key: string): boolean => key === "inherit" || key === "propagate";

/** Maps merge key by key at every depth, unless the lower one has `inherit: false` or the upper `propagate: false`. */
function merge(upper: YamlNode | undefined, lower: YamlNode): YamlNode {
  if (upper?.kind !== "map" || lower.kind !== "map" || hasFlag(lower, "inherit", false)) return lower;
  const entries = new Map(upper.entries);
  for (const [name, { key, value }] of lower.entries)
    entries.set(name, { key, value: merge(entries.get(name)?.value, value) });
  return { ...lower, entries };
}

function handedDown(node: YamlNode): YamlNode | undefined {
  if (node.kind !== "map") return node;
  if (hasFlag(node, "propagate", false)) return undefined;
  const entries = node.entries.entries().flatMap(([name, entry]) => {
    const value = handedDown(entry.value);
    return value ? [[name, { key: entry.key, value }] as const] : [];
  });
  return { ...node, entries: new Map(entries) };
}

const depth = ({ path }: Level) => path.split("/").length - Number(path.endsWith("**"));

/** Returns a lookup of the `schedules` section in force for a project, or for the unnamed projects of a group. */
export function inheritance(levels: readonly Level[]): (path: string) => YamlNode | undefined {
  const groups = levels.filter(({ path }) => isPattern(path)).sort((a, b) => depth(a) - depth(b));
  const projects = new Map(levels.map((level) => [level.path.toLowerCase(), level]));
  return (path) => {
    const own = isPattern(path) ? undefined : projects.get(path.toLowerCase());
    const chain = [...groups.filter((group) => matchesPath(group.path, path)), ...(own ? [own] : [])];
    return chain.reduce<YamlNode | undefined>((upper, level) => {
      const above = hasFlag(level.settings, "inherit", false) ? undefined : upper;
      const section = childOf(level.settings, "schedules");
      const merged = section ? merge(above, section) : above;
      return merged && level !== own ? handedDown(merged) : merged;
    }, undefined);
  };
}
