import type { Position } from "../errors.ts";

export interface YamlSource {
  positionAt: (offset: number) => Position;
}

interface Located {
  source: YamlSource;
  offset: number;
}

export interface YamlScalar extends Located {
  kind: "scalar";
  value: string | number | boolean | null;
  /** As typed, without quotes: `1.10` is "1.10". Empty when nothing was typed. */
  text: string;
  /** Not quoted and not a block. */
  plain: boolean;
}

export interface YamlList extends Located {
  kind: "list";
  items: YamlNode[];
  /** Such as `!reference`. */
  tag: string | undefined;
}

export interface YamlEntry {
  key: YamlScalar;
  value: YamlNode;
}

export interface YamlMap extends Located {
  kind: "map";
  entries: Map<string, YamlEntry>;
}

/** Aliases and merge keys are already resolved, so one node may be reached by several paths. */
export type YamlNode = YamlScalar | YamlList | YamlMap;

export type YamlPath = readonly PropertyKey[];

export const positionOf = (node: Located): Position => node.source.positionAt(node.offset);

/** `file:line` */
export function placeOf(node: Located): string {
  const { file, line } = positionOf(node);
  return `${file}:${line}`;
}

export function childOf(node: YamlNode | undefined, key: PropertyKey): YamlNode | undefined {
  if (node?.kind === "map") return node.entries.get(String(key))?.value;
  return node?.kind === "list" ? node.items[Number(key)] : undefined;
}

export const nodeAt = (root: YamlNode | undefined, path: YamlPath): YamlNode | undefined =>
  path.reduce<YamlNode | undefined>(childOf, root);

/** The position of the last key of `path`, or of the nearest key above it that exists. */
export function keyPosition(root: YamlNode, path: YamlPath): Position {
  const last = path.at(-1);
  if (last === undefined) return positionOf(root);
  const parent = nodeAt(root, path.slice(0, -1));
  const node = parent?.kind === "map" ? parent.entries.get(String(last))?.key : childOf(parent, last);
  return node ? positionOf(node) : keyPosition(root, path.slice(0, -1));
}

/** The position of the value at `path` if it is a typed scalar, or else of its key. */
export function valuePosition(root: YamlNode, path: YamlPath): Position {
  const node = nodeAt(root, path);
  return node?.kind === "scalar" && node.text !== "" ? positionOf(node) : keyPosition(root, path);
}
