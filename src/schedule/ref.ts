const BRANCHES = "refs/heads/";
const TAGS = "refs/tags/";

export const branchRef = (name: string): string => BRANCHES + name;
export const tagRef = (name: string): string => TAGS + name;
export const isTagRef = (ref: string): boolean => ref.startsWith(TAGS);
export const isBranchRef = (ref: string): boolean => ref.startsWith(BRANCHES);
export const shortRef = (ref: string): string => ref.replace(/^refs\/(heads|tags)\//, "");

/** GraphQL cannot tell `refs/heads/x` from a stored `x`, so live refs keep a prefix for tags only. */
export const liveRef = (stored: string): string => (isTagRef(stored) ? stored : shortRef(stored));

/** A short name in the file stands for whichever of a branch or a tag GitLab expanded it to. */
export function sameRef(declared: string, live: string): boolean {
  if (shortRef(declared) !== shortRef(live)) return false;
  return declared === shortRef(declared) || isTagRef(declared) === isTagRef(live);
}
