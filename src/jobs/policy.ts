import type { Spend } from "./budget.ts";
import { changesCondition, type Condition, constant, expressionCondition, readExpression } from "./conditions.ts";
import { matches } from "./evaluate.ts";
import { isSlashed } from "./pattern.ts";
import type { Pipeline } from "./pipeline.ts";
import { child, type CiNode, entriesOf, itemsOf, openness, textOf, unreadable, written } from "./tree.ts";
import { all, any, both, isUnknown, not, type Truth, unknown } from "./unknown.ts";

/** `only` and `except` name a source in the singular or the plural. */
const PLURALS: Record<string, string> = { push: "pushes" };
const KEYWORDS =
  /^(branches|tags|api|chat|external|external_pull_requests|merge_requests?|pipelines|pushes|schedules?|triggers|web)$/;

const OTHER_PROJECT = unknown("only or except names a project, and this one's path is not known");

const isOnRef = ({ source }: Pipeline): boolean => source !== "merge_request_event";

function matchesRef(word: string, pipeline: Pipeline): Truth {
  const { name, isTag } = pipeline.ref;
  const source = pipeline.source.replace(/_event$/, "");
  if (word === source || word === (PLURALS[source] ?? `${source}s`)) return true;
  if (!isOnRef(pipeline)) return false;
  if (word === "tags") return isTag;
  if (word === "branches") return not(isTag);
  if (isSlashed(word)) return matches(name, word);
  // No default branch is named after a keyword.
  return isUnknown(name) ? !KEYWORDS.test(word) && name : name === word;
}

function refsCondition(node: CiNode, spend: Spend): Condition {
  const refs = itemsOf(node, spend).map((item) => textOf(item)?.split(/@(.*)/s) ?? unreadable("the ref", item));
  const isBranchOrTag = ["branches", "tags"].every((word) =>
    refs.some((ref) => !isUnknown(ref) && ref.join() === word),
  );
  return ({ pipeline }) =>
    (isBranchOrTag && isOnRef(pipeline)) ||
    any(refs, (ref) => {
      if (isUnknown(ref)) return ref;
      const [word = "", path] = ref;
      const inProject =
        path === undefined || (pipeline.project?.includes("/") ? pipeline.project === path : OTHER_PROJECT);
      return both(inProject, matchesRef(word, pipeline));
    });
}

function keyCondition(key: string, node: CiNode, spend: Spend): Condition {
  if (key === "refs") return refsCondition(node, spend);
  if (key === "changes") return changesCondition(node);
  if (key !== "variables") return constant(unreadable(`the ${key} condition`, node));
  const conditions = itemsOf(node, spend).map((item) => expressionCondition(readExpression(item)));
  return (context) => any(conditions, (condition) => condition(context));
}

function readConditions(node: CiNode | undefined, spend: Spend): Condition[] {
  if (!node) return [];
  if (node.kind === "list") return [refsCondition(node, spend)];
  if (node.kind !== "map") return [constant(unreadable("only or except", node))];
  const conditions = [...entriesOf(node).keys()].flatMap((key) => {
    const value = written(node, key);
    return value ? [keyCondition(key, value, spend)] : [];
  });
  const open = openness(node);
  return open ? [...conditions, constant(open)] : conditions;
}

/**
 * Whether a job without `rules` is selected: every key of `only` must match, and no key of `except` may.
 * Without `only` it is for branches and tags, unless the configuration has `workflow:rules`.
 */
export function readPolicy(job: CiNode, hasWorkflowRules: Truth, spend: Spend): Condition {
  const only = readConditions(child(job, "only"), spend);
  const except = readConditions(child(job, "except"), spend);
  if (only.length === 0 && !entriesOf(job).has("rules"))
    only.push(({ pipeline }) => isOnRef(pipeline) || hasWorkflowRules);
  return (context) => {
    const holds = (condition: Condition) => condition(context);
    return both(all(only, holds), not(any(except, holds)));
  };
}
