import { NO_BREAK_SPACE } from "../yaml/hints.ts";
import { placeOf, type YamlList, type YamlMap, type YamlScalar } from "../yaml/node.ts";
import type { Spend } from "./budget.ts";
import { type Unknown, unknown } from "./unknown.ts";

export interface CiList extends Omit<YamlList, "items"> {
  items: readonly CiNode[];
}

export interface CiEntry {
  key: YamlScalar;
  value: CiNode;
}

export interface CiMap extends Omit<YamlMap, "entries"> {
  entries: ReadonlyMap<string, CiEntry>;
  /** Why there may be more keys than these. */
  open?: Unknown;
}

/** A YAML tree with holes in it. */
export type CiNode = YamlScalar | CiList | CiMap | Unknown;

export type Seen = Exclude<CiNode, Unknown>;

export function unreadable(what: string, node: CiNode): Unknown {
  if (node.kind === "unknown") return node;
  const cause = node.kind === "scalar" && NO_BREAK_SPACE.test(node.text) ? ": it has a no-break space" : "";
  return unknown(`${what} at ${placeOf(node)} cannot be interpreted${cause}`);
}

export const entriesOf = (node: CiNode | undefined): ReadonlyMap<string, CiEntry> =>
  node?.kind === "map" ? node.entries : new Map();

/** Why a node may have keys that cannot be seen. */
export function openness(node: CiNode | undefined): Unknown | undefined {
  if (node?.kind === "map") return node.open;
  return node?.kind === "unknown" ? node : undefined;
}

/** The value that a visible file gives a key. Null counts as none, which is how a job drops an inherited key. */
export function written(node: CiNode | undefined, key: string): CiNode | undefined {
  const value = node?.kind === "map" ? node.entries.get(key)?.value : undefined;
  return value?.kind === "scalar" && value.value === null ? undefined : value;
}

/** Like `written`, but unknown where a file that cannot be seen may set the key. */
export const child = (node: CiNode | undefined, key: string): CiNode | undefined =>
  node?.kind === "map" && node.entries.has(key) ? written(node, key) : openness(node);

/** A scalar as Ruby prints it, which is what GitLab makes of `1.10` ("1.1") and `yes` ("true"). */
export function textOf(node: CiNode | undefined): string | undefined {
  if (node?.kind !== "scalar" || node.value === null) return undefined;
  if (typeof node.value !== "number") return String(node.value);
  // Ruby's YAML reads 1e3 and 08 as text.
  if (/^(-?[1-9]\d*|\d+e\d+|0\d*[89]\d*)$/i.test(node.text)) return node.text;
  return node.text.includes(".") && Number.isInteger(node.value) ? node.value.toFixed(1) : String(node.value);
}

export const isTrue = (node: CiNode | undefined): boolean => node?.kind === "scalar" && node.value === true;
export const isFalse = (node: CiNode | undefined): boolean => node?.kind === "scalar" && node.value === false;

const MAX_LIST_DEPTH = 20;

/** One value or a list of them. References and array inputs nest lists, and GitLab flattens them. */
export function itemsOf(node: CiNode | undefined, spend: Spend, depth = 0): CiNode[] {
  if (node?.kind !== "list") return node ? [node] : [];
  if (node.tag === "!reference" || depth > MAX_LIST_DEPTH) return [unreadable("the list", node)];
  spend(node.items.length * (depth + 1));
  return node.items.flatMap((item) => itemsOf(item, spend, depth + 1));
}

/** Rebuilds a list or map from changed children, and keeps the node itself where none changed. */
export function mapChildren(node: CiList | CiMap, change: (child: CiNode) => CiNode): CiNode {
  if (node.kind === "list") {
    const items = node.items.map((item) => change(item));
    return items.every((item, index) => item === node.items[index]) ? node : { ...node, items };
  }
  let entries: Map<string, CiEntry> | undefined;
  for (const [name, entry] of node.entries) {
    const value = change(entry.value);
    if (value !== entry.value) (entries ??= new Map(node.entries)).set(name, { key: entry.key, value });
  }
  return entries ? { ...node, entries } : node;
}

/** GitLab's merge for `include` and `extends`: maps merge at any depth, and anything else is replaced. */
export function merge(base: CiNode | undefined, over: CiNode, spend: Spend): CiNode {
  if (over.kind !== "map" || (base?.kind !== "map" && base?.kind !== "unknown")) return over;
  const entries = new Map(entriesOf(base));
  spend(1 + entries.size / 4 + over.entries.size);
  for (const [name, { key, value }] of over.entries) {
    entries.set(name, { key, value: merge(child(base, name), value, spend) });
  }
  return { ...over, entries, open: openness(base) ?? over.open };
}
