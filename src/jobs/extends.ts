import type { Spend } from "./budget.ts";
import { child, type CiEntry, type CiMap, type CiNode, itemsOf, merge, textOf, unreadable, written } from "./tree.ts";

/** GitLab stops at 11 levels. */
const MAX_DEPTH = 50;

const hasWork = (job: CiNode): boolean => ["script", "trigger", "run"].some((key) => written(job, key));

export function applyExtends(root: CiMap, spend: Spend): CiMap {
  const done = new Map<string, CiNode>();

  function extended(name: string, node: CiNode, depth: number): CiNode {
    const parents = written(node, "extends");
    if (!parents || node.kind !== "map") return node;
    const known = done.get(name);
    if (known) return known;
    // Whoever meets this entry before it is replaced is part of a cycle.
    done.set(name, unreadable("the circular extends", parents));
    const base = itemsOf(parents, spend).reduce<CiNode | undefined>(
      (merged, parent) => merge(merged, template(parent, depth), spend),
      undefined,
    );
    const job = merge(base, node, spend);
    // A job with nothing to do completes one from a file that cannot be seen, whose own keys beat those it extends.
    const result = node.open && !name.startsWith(".") && !hasWork(job) ? node : job;
    done.set(name, result);
    return result;
  }

  function template(parent: CiNode, depth: number): CiNode {
    const name = textOf(parent);
    const node = name === undefined || depth > MAX_DEPTH ? undefined : child(root, name);
    if (name !== undefined && node?.kind === "map") return extended(name, node, depth + 1);
    return unreadable("the extends", node?.kind === "unknown" ? node : parent);
  }

  const entries = new Map<string, CiEntry>();
  for (const [name, { key, value }] of root.entries) entries.set(name, { key, value: extended(name, value, 0) });
  return { ...root, entries };
}
