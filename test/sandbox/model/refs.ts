export const shortRef = (ref) => ref.replace(/^refs\/(heads|tags)\//, "");

export const isFullRef = (ref) => shortRef(ref) !== ref;

/** What a short or full ref names: nothing, a branch, a tag, or both. */
export function resolveRef(project, ref) {
  const name = shortRef(ref);
  const candidates = [
    { name, tag: false, full: `refs/heads/${name}`, sha: project.branches[name] },
    { name, tag: true, full: `refs/tags/${name}`, sha: project.tags[name] },
  ];
  return candidates.filter(({ full, sha }) => sha !== undefined && (ref === name || ref === full));
}

/** The protection rules that cover a name. In a rule `*` matches slashes too. */
export function rulesFor(rulesByPattern, name) {
  const covers = (pattern) => new RegExp(`^${pattern.split("*").map(RegExp.escape).join(".*")}$`).test(name);
  return Object.keys(rulesByPattern)
    .filter(covers)
    .map((pattern) => rulesByPattern[pattern]);
}
