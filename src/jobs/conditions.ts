import { placeOf } from "../yaml/node.ts";
import type { Spend } from "./budget.ts";
import { evaluate, type Lookup } from "./evaluate.ts";
import { type Expression, parseExpression } from "./expression.ts";
import { reachOf, type Repository } from "./file.ts";
import { existsGlob } from "./pattern.ts";
import { type CiNode, itemsOf, textOf, unreadable, written } from "./tree.ts";
import { any, isUnknown, type Truth, type Unknown, unknown } from "./unknown.ts";
import type { Pipeline } from "./pipeline.ts";
import { expandVariables } from "./variables.ts";

export interface Context {
  pipeline: Pipeline;
  variable: Lookup;
  repository: Repository;
}

export type Condition = (context: Context) => Truth;

export const constant =
  (truth: Truth): Condition =>
  () =>
    truth;

export function readExpression(node: CiNode): Expression | Unknown {
  if (node.kind !== "scalar" || typeof node.value !== "string") return unreadable("the condition", node);
  const expression = parseExpression(node.value);
  if (expression.kind !== "unreadable") return expression;
  return unknown(`the condition at ${placeOf(node)} cannot be interpreted: ${expression.problem}`);
}

export const expressionCondition = (expression: Expression | Unknown): Condition =>
  expression.kind === "unknown" ? constant(expression) : ({ variable }) => evaluate(expression, variable);

export function changesCondition(node: CiNode): Condition {
  if (node.kind === "unknown") return constant(node);
  if (!written(node, "compare_to")) return ({ pipeline }) => pipeline.changes;
  return constant(unknown(`changes:compare_to at ${placeOf(node)} depends on the repository's history`));
}

/** Past this many comparisons, GitLab stops looking and takes the file to exist. Some versions allow more. */
const MAX_COMPARISONS = 10_000;
const TOO_MANY_FILES = unknown("exists has more files to compare than GitLab may look at");

const answers = new WeakMap<Repository, Map<string, Truth>>();

function exists(glob: string, globCount: number, repository: Repository): Truth {
  const pattern = existsGlob(glob);
  if (!pattern || /^\.?\/|\/$|node_modules/.test(glob)) return unknown("exists names a folder or an unusual path");
  const paths = repository.list(...reachOf(glob));
  if (isUnknown(paths)) return paths;
  if (paths.some(pattern.test)) return true;
  if (!/[*?[{]/.test(glob)) return false;
  const compared = repository.list("", /\/|\*\*/.test(glob));
  return isUnknown(compared) || compared.length * globCount > MAX_COMPARISONS ? TOO_MANY_FILES : false;
}

export function existsCondition(node: CiNode, spend: Spend): Condition {
  if (node.kind !== "unknown" && written(node, "project")) {
    return constant(unknown(`exists at ${placeOf(node)} looks in another project`));
  }
  const globs = itemsOf(written(node, "paths") ?? node, spend).map(
    (item) => textOf(item) ?? unreadable("exists", item),
  );
  return ({ variable, repository }) =>
    any(globs, (text) => {
      const glob = isUnknown(text) ? text : expandVariables(text, variable);
      if (isUnknown(glob)) return glob;
      const known = answers.getOrInsertComputed(repository, () => new Map());
      return known.getOrInsertComputed(`${globs.length} ${glob}`, () => exists(glob, globs.length, repository));
    });
}
