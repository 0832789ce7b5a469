import type { Lookup } from "./evaluate.ts";
import { type CiNode, entriesOf, openness, textOf, unreadable, written } from "./tree.ts";
import { isUnknown, type Text, type Unknown, unknown } from "./unknown.ts";

const REFERENCE = /\$(\w+)|\$\{(\w+)\}/g;

/** Whether rules see such a value expanded depends on the keyword and on GitLab's version. */
export const ruleValue = (name: string, text: string): string | Unknown =>
  /\$\{?[A-Za-z_]/.test(text) ? unknown(`$${name} refers to another variable`, "set") : text;

/** What one `variables` key sets. */
export interface Variables {
  values: ReadonlyMap<string, Text>;
  /** Why it may set more. */
  open: Unknown | undefined;
}

/** A variable is written as its value, or as a map that holds it. */
export const valueNode = (node: CiNode): CiNode => written(node, "value") ?? node;

export function readVariables(node: CiNode | undefined): Variables {
  const values = new Map<string, Text>();
  for (const [name, { value }] of entriesOf(node)) {
    const text = textOf(valueNode(value));
    values.set(name, text === undefined ? unreadable(`$${name}`, valueNode(value)) : ruleValue(name, text));
  }
  return { values, open: !node || node.kind === "map" ? openness(node) : unreadable("variables", node) };
}

/** For paths, where GitLab does expand variables. */
export function expandVariables(text: string, lookup: Lookup): string | Unknown {
  let doubt: Unknown | undefined;
  const expanded = text.replace(REFERENCE, (_, bare?: string, braced?: string) => {
    const name = bare ?? braced ?? "";
    const value = lookup(name);
    if (typeof value === "string") return value;
    doubt ??= isUnknown(value) ? value : unknown(`a path uses $${name}, which is not set`);
    return "";
  });
  return doubt ?? expanded;
}
