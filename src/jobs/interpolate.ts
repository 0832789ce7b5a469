import type { YamlScalar } from "../yaml/node.ts";
import type { Spend } from "./budget.ts";
import type { Lookup } from "./evaluate.ts";
import { type CiEntry, type CiMap, type CiNode, mapChildren, textOf, unreadable } from "./tree.ts";
import { isUnknown } from "./unknown.ts";
import { expandVariables } from "./variables.ts";

export interface Interpolation {
  input: (name: string) => CiNode;
  variable: Lookup;
  spend: Spend;
}

/** Blocks of `matrix` are left for `needs`. */
const BLOCK = /\$\[\[(?!\s*matrix\.)(.{1,1024}?)\]\](?!\])/;

const withText = (node: YamlScalar, text: string): YamlScalar => ({ ...node, value: text, text });

function applyFunction(value: CiNode, call: string, at: YamlScalar, { variable }: Interpolation): CiNode {
  const text = textOf(value);
  if (text === undefined) return unreadable("the $[[ ]]", isUnknown(value) ? value : at);
  if (call === "expand_vars") {
    const expanded = expandVariables(text, variable);
    return isUnknown(expanded) ? expanded : withText(at, expanded);
  }
  const [, start, length] = /^truncate\(\s*(\d+)\s*,\s*(\d+)\s*\)$/.exec(call) ?? [];
  if (start === undefined) return unreadable("the function in $[[ ]]", at);
  return withText(at, Array.from(text).splice(Number(start), Number(length)).join(""));
}

function blockValue(block: string, at: YamlScalar, context: Interpolation): CiNode {
  const [access = "", ...calls] = block.split("|").map((part) => part.trim());
  const name = /^inputs\.([\w-]+)$/.exec(access)?.[1];
  if (name === undefined) return unreadable("the $[[ ]]", at);
  return calls.reduce((value, call) => applyFunction(value, call, at, context), context.input(name));
}

function interpolateScalar(node: YamlScalar, context: Interpolation): CiNode {
  if (!node.text.includes("$[[")) return node;
  context.spend(node.text.length / 16);
  // Text and blocks alternate.
  const parts = node.text.split(BLOCK);
  let text = "";
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 0) {
      text += part;
      continue;
    }
    const value = blockValue(part, node, context);
    // A block that is the whole value keeps the input's type.
    if (isUnknown(value) || (parts.length === 3 && parts[0] === "" && parts[2] === "")) {
      return value.kind === "scalar" ? { ...value, source: node.source, offset: node.offset } : value;
    }
    const piece = textOf(value);
    if (piece === undefined) return unreadable("the list within text", node);
    context.spend(piece.length / 16);
    text += piece;
  }
  return withText(node, text);
}

function interpolateKeys(map: CiMap, context: Interpolation): CiMap {
  if (!map.entries.keys().some((name) => name.includes("$[["))) return map;
  const entries = new Map<string, CiEntry>();
  let { open } = map;
  for (const entry of map.entries.values()) {
    const key = interpolateScalar(entry.key, context);
    if (key.kind === "scalar") entries.set(key.text, { key, value: entry.value });
    else open ??= unreadable("the key", key);
  }
  return { ...map, entries, open };
}

/** Replaces `$[[ inputs.name ]]` in keys and values. */
export function interpolate(node: CiNode, context: Interpolation): CiNode {
  if (node.kind === "unknown") return node;
  if (node.kind === "scalar") return interpolateScalar(node, context);
  context.spend(node.kind === "list" ? 1 + node.items.length / 8 : 1 + node.entries.size / 8);
  const keyed = node.kind === "map" ? interpolateKeys(node, context) : node;
  return mapChildren(keyed, (inner) => interpolate(inner, context));
}
