import picomatch from "picomatch/posix.js";
import { quote } from "../text/words.ts";

export const isPattern = (path: string): boolean => path.includes("*");

export const isProjectId = (path: string): boolean => /^\d+$/.test(path);

/** GitLab's paths ignore case. */
export const samePath = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export function pathMistake(path: string, { patterns }: { patterns: boolean }): string | undefined {
  const segments = path.split("/");
  const valid = segments.every((segment) => /^[\w.+*-]{1,255}$/.test(segment) && !/^\.+$/.test(segment));
  if (isProjectId(path)) return undefined;
  if (path.includes("://"))
    return "A project is a path such as group/project, not a URL. The server goes in GITLAB_URL.";
  if (!valid || segments.length < 2 || segments.length > 21)
    return `${quote(path)} is not a project's path. Write it as group/project.`;
  if (isPattern(path) && !patterns)
    return `${quote(path)} is a pattern, which only \`projects\` takes. Name one project.`;
  return isPattern(segments[0] ?? "") ? `${quote(path)} must start with a group's path, such as data/*.` : undefined;
}

const matchers = new Map<string, (path: string) => boolean>();

export function matchesPath(pattern: string, path: string): boolean {
  if (!isPattern(pattern)) return samePath(pattern, path);
  return matchers.getOrInsertComputed(pattern, () => picomatch(pattern, { nocase: true, dot: true }))(path);
}

/** Whether some project could match both, which is all that can be known without listing the group. */
export function mayOverlap(a: string, b: string): boolean {
  if (!isPattern(a) || !isPattern(b)) return matchesPath(a, b) || matchesPath(b, a);
  const [left, right] = [a.split("/"), b.split("/")];
  for (const [index, one] of left.entries()) {
    const other = right[index];
    if (other === undefined) return false;
    if (one === "**" || other === "**") return true;
    if (!(isPattern(one) && isPattern(other)) && !mayOverlap(one, other)) return false;
  }
  return left.length === right.length;
}

/** The group to list for a pattern. */
export function groupOf(pattern: string): { group: string; subgroups: boolean } {
  const segments = pattern.split("/");
  const fixed = segments.findIndex(isPattern);
  return {
    group: segments.slice(0, fixed).join("/"),
    subgroups: fixed < segments.length - 1 || pattern.includes("**"),
  };
}
