import type { Spend } from "./budget.ts";
import { child, type CiList, type CiMap, type CiNode, mapChildren, textOf, unreadable } from "./tree.ts";

const MAX_DEPTH = 300;

/** Replaces each `!reference` by its target. GitLab does this after `extends`, so a target has what it inherits. */
export function applyReferences(root: CiMap, spend: Spend): CiNode {
  const targets = new Map<CiList, CiNode>();

  function follow(reference: CiList, depth: number): CiNode {
    const known = targets.get(reference);
    if (known) return known;
    // This stands for a missing target, and for a cycle that comes back here.
    const broken = unreadable("the !reference", reference);
    targets.set(reference, broken);
    const target = reference.items.reduce<CiNode | undefined>((node, key) => child(node, textOf(key) ?? ""), root);
    const result = target ? resolve(target, depth + 1) : broken;
    targets.set(reference, result);
    return result;
  }

  function resolve(node: CiNode, depth: number): CiNode {
    if (node.kind === "scalar" || node.kind === "unknown") return node;
    if (depth > MAX_DEPTH) return unreadable("the deep nesting", node);
    if (node.kind === "list" && node.tag === "!reference") return follow(node, depth);
    spend(node.kind === "list" ? 1 + node.items.length / 8 : 1 + node.entries.size / 8);
    return mapChildren(node, (inner) => resolve(inner, depth + 1));
  }

  return resolve(root, 0);
}
