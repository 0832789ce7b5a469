import { posix } from "node:path";
import { placeOf } from "../yaml/node.ts";
import type { Spend } from "./budget.ts";
import type { Context } from "./conditions.ts";
import { type CiFile, isJobName, reachOf } from "./file.ts";
import { type Given, hasProblems, inputProblems, inputValue } from "./inputs.ts";
import { interpolate } from "./interpolate.ts";
import { includeGlob } from "./pattern.ts";
import { decide, readRules } from "./rules.ts";
import {
  child,
  type CiEntry,
  type CiNode,
  entriesOf,
  itemsOf,
  merge,
  openness,
  type Seen,
  textOf,
  unreadable,
  written,
} from "./tree.ts";
import { isUnknown, type Unknown, unknown } from "./unknown.ts";
import { expandVariables } from "./variables.ts";

interface Walk extends Context {
  spend: Spend;
  /** The files that lead to the one in hand. */
  parents: readonly string[];
}

const MAX_DEPTH = 100;
/** Charged to the budget, so that a few thousand includes exhaust it. GitLab allows 150. */
const COST_OF_FILE = 500;

/** What a file gives when it may or may not be included: its keys are known, but not whether they count. */
export function inDoubt(node: CiNode, doubt: Unknown, spend: Spend, depth = 0): CiNode {
  if (node.kind !== "map") return doubt;
  spend(node.entries.size);
  const entries = new Map<string, CiEntry>();
  for (const [name, { key, value }] of node.entries) {
    const inner = inDoubt(value, doubt, spend, depth + 1);
    const isJob = depth === 0 && isJobName(name) && inner.kind === "map";
    entries.set(name, { key, value: isJob ? { ...inner, open: doubt } : inner });
  }
  return { ...node, entries };
}

/** A file that cannot be seen may replace the global keys before it. It is taken only to add to their jobs. */
function beneathUnseen(base: CiNode | undefined, unseen: Unknown, spend: Spend): CiNode {
  if (base?.kind !== "map") return unseen;
  const entries = new Map(base.entries);
  spend(entries.size / 4);
  for (const key of ["workflow", "variables"]) entries.delete(key);
  return base.open ? { ...base, entries } : merge(unseen, { ...base, entries }, spend);
}

function addFile(base: CiNode | undefined, file: CiNode | undefined, spend: Spend): CiNode | undefined {
  if (!file) return base;
  const unseen = openness(file);
  const under = unseen ? beneathUnseen(base, unseen, spend) : base;
  return file.kind === "unknown" ? under : merge(under, file, spend);
}

/** Reasons give the include's place and not its address, which may hold a credential or the value of an input. */
const unseenAt = (include: Seen, why: string): Unknown => unknown(`the include at ${placeOf(include)} ${why}`);

function localPaths(include: Seen, { variable, repository, spend }: Walk): readonly string[] | Unknown {
  const local = include.kind === "map" ? written(include, "local") : include;
  if (isUnknown(local)) return local;
  const text = textOf(local);
  if (text === undefined || /^https?:\/\//.test(text)) return unseenAt(include, "is from outside this repository");
  const expanded = expandVariables(text, variable);
  if (isUnknown(expanded)) return expanded;
  const path = posix.normalize(expanded.replace(/^\/+/, ""));
  if (!path.includes("*")) return [path];
  const paths = repository.list(...reachOf(path));
  if (isUnknown(paths)) return paths;
  spend(paths.length / 8);
  const pattern = includeGlob(path);
  return pattern ? paths.filter(pattern.test) : unreadable("the include", include);
}

function includedFile(path: string, include: Seen, walk: Walk): CiNode | undefined {
  walk.spend(COST_OF_FILE);
  if (walk.parents.includes(path) || walk.parents.length > MAX_DEPTH) return unseenAt(include, "is circular");
  const file = /\.ya?ml$/i.test(path) ? walk.repository.read(path) : undefined;
  if (!file) return unseenAt(include, "names no YAML file of this checkout");
  if (isUnknown(file)) return file;
  const given = written(include, "inputs") ?? written(include, "with");
  if (!openness(given) && hasProblems(inputProblems(file.spec, [...entriesOf(given).keys()]))) {
    return unseenAt(include, "does not give the inputs that its file declares");
  }
  return expandFile(file, (name) => child(given, name), walk);
}

function included(include: CiNode, walk: Walk): (CiNode | undefined)[] {
  if (include.kind === "unknown") return [include];
  const rules = written(include, "rules");
  const passes = rules ? decide(readRules(rules, walk.spend), walk).passes : true;
  if (passes === false) return [];
  const paths = localPaths(include, walk);
  if (isUnknown(paths)) return [paths];
  return paths.map((path) => {
    const file = includedFile(path, include, walk);
    return passes === true || file?.kind !== "map" ? file : inDoubt(file, passes, walk.spend);
  });
}

/** A file with its inputs filled in, on top of all that it includes. */
export function expandFile(file: CiFile, given: Given, walk: Walk): CiNode | undefined {
  const { spec, body, name } = file;
  if (!body) return undefined;
  const own = spec ? interpolate(body, { ...walk, input: (input) => inputValue(spec, input, given) }) : body;
  const inner = { ...walk, parents: [...walk.parents, name] };
  const base = itemsOf(written(own, "include"), walk.spend)
    .flatMap((include) => included(include, inner))
    .reduce<CiNode | undefined>((merged, next) => addFile(merged, next, walk.spend), undefined);
  return merge(base, own, walk.spend);
}
