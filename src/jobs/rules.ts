import type { Spend } from "./budget.ts";
import {
  changesCondition,
  type Condition,
  constant,
  type Context,
  existsCondition,
  expressionCondition,
  readExpression,
} from "./conditions.ts";
import type { Expression } from "./expression.ts";
import { type CiNode, entriesOf, itemsOf, openness, textOf, unreadable, written } from "./tree.ts";
import { all, isUnknown, type Truth, type Unknown } from "./unknown.ts";

export interface Rule {
  node: CiNode;
  /** Its `if`, where it has one. */
  expression: Expression | Unknown | undefined;
  conditions: readonly Condition[];
  /** Whether matching it lets the job, the pipeline or the include through. */
  passes: Truth;
}

const KEYS = new Set(
  "if changes exists when allow_failure variables needs start_in interruptible auto_cancel".split(" "),
);

function readRule(node: CiNode, spend: Spend): Rule {
  const keys = [...entriesOf(node).keys()];
  if (keys.length === 0 || openness(node) || !keys.every((key) => KEYS.has(key))) {
    const doubt = openness(node) ?? unreadable("the rule", node);
    return { node, expression: undefined, conditions: [constant(doubt)], passes: doubt };
  }
  const [test, changes, exists, when] = ["if", "changes", "exists", "when"].map((key) => written(node, key));
  const expression = test && readExpression(test);
  const conditions = [
    expression && expressionCondition(expression),
    changes && changesCondition(changes),
    exists && existsCondition(exists, spend),
  ].filter((condition) => condition !== undefined);
  return { node, expression, conditions, passes: isUnknown(when) ? when : textOf(when) !== "never" };
}

const read = new WeakMap<CiNode, Rule>();

export function readRules(node: CiNode, spend: Spend): Rule[] {
  const items = itemsOf(node, spend);
  // An empty list becomes one rule that cannot be interpreted: GitLab's versions disagree on it.
  return (items.length > 0 ? items : [node]).map((item) => read.getOrInsertComputed(item, () => readRule(item, spend)));
}

export interface Decision {
  passes: Truth;
  /** The passing rules that may be the first to match. */
  rules: readonly Rule[];
}

const REFUSED: Decision = { passes: false, rules: [] };

/** The first rule that matches decides. An unknown one does not matter when all the ways on from it agree. */
export function decide(rules: readonly Rule[], context: Context): Decision {
  const passing: Rule[] = [];
  let doubt: Unknown | undefined;
  let mayRefuse = false;
  let matched = false;
  for (const rule of rules) {
    const matches = all(rule.conditions, (condition) => condition(context));
    if (matches === false) continue;
    if (matches !== true) doubt ??= matches;
    if (isUnknown(rule.passes)) doubt ??= rule.passes;
    if (rule.passes !== false) passing.push(rule);
    mayRefuse ||= rule.passes !== true;
    matched = matches === true;
    if (matched) break;
  }
  if (passing.length === 0) return REFUSED;
  return { passes: doubt && (mayRefuse || !matched) ? doubt : true, rules: passing };
}
