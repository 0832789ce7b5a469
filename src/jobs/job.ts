import type { Position } from "../errors.ts";
import { positionOf } from "../yaml/node.ts";
import type { Spend } from "./budget.ts";
import { type Condition, constant } from "./conditions.ts";
import { isJobName } from "./file.ts";
import { type Need, type NeedsContext, readNeeds } from "./needs.ts";
import { type Instance, instancesOf } from "./parallel.ts";
import { readPolicy } from "./policy.ts";
import { readRules, type Rule } from "./rules.ts";
import {
  child,
  type CiEntry,
  type CiNode,
  entriesOf,
  isFalse,
  isTrue,
  itemsOf,
  openness,
  textOf,
  written,
} from "./tree.ts";
import { readTrigger, type Trigger } from "./trigger.ts";
import { isUnknown, type Truth, type Unknown } from "./unknown.ts";
import { readVariables, ruleValue, type Variables } from "./variables.ts";

export interface Job {
  name: string;
  /** The name in the YAML, which `parallel` adds to. */
  definition: string;
  position: Position;
  stage: string;
  /** Undefined when it cannot be seen. */
  when: string | undefined;
  /** Its rules, or else what `only` and `except` say. */
  gate: readonly Rule[] | Condition;
  variables: Variables;
  /** Whether it inherits a global variable. */
  inherits: (name: string) => Truth;
  needs: readonly Need[] | undefined;
  /** The needs of those rules that replace the job's. */
  ruleNeeds: ReadonlyMap<Rule, readonly Need[]>;
  trigger: Trigger | undefined;
}

interface JobContext extends NeedsContext {
  root: CiNode;
  hasWorkflowRules: Truth;
}

const COST_OF_JOB = 20;

function readInheritance(job: CiNode, spend: Spend): Job["inherits"] {
  const inherit = written(job, "inherit");
  const setting = isUnknown(inherit) ? inherit : written(inherit, "variables");
  if (!setting || isTrue(setting) || isFalse(setting)) return () => !isFalse(setting);
  const items = itemsOf(setting, spend);
  const names = new Set(items.map(textOf));
  const doubt = items.find(isUnknown);
  return (name) => names.has(name) || (doubt ?? false);
}

function readGate(job: CiNode, { hasWorkflowRules, spend }: JobContext): Job["gate"] {
  const rules = written(job, "rules");
  return rules ? readRules(rules, spend) : readPolicy(job, hasWorkflowRules, spend);
}

function readDefinition({ key, value: job }: CiEntry, doubt: Unknown | undefined, context: JobContext): Job[] {
  const { root, spend } = context;
  const gate = doubt ? constant(doubt) : readGate(job, context);
  const inherits = readInheritance(job, spend);
  const own = readVariables(child(job, "variables"));
  const when = child(job, "when");
  const shared = {
    definition: key.text,
    position: positionOf(key),
    stage: textOf(written(job, "stage")) ?? "test",
    when: when ? textOf(when) : "on_success",
    gate,
    inherits,
    trigger: readTrigger(job, root, (name) => inherits(name) !== false, spend),
  };
  return (context.instances.get(key.text) ?? []).map(({ name, matrix }) => {
    const rules = typeof gate === "function" ? [] : gate;
    spend(COST_OF_JOB + own.values.size + rules.length);
    const values = new Map(own.values);
    for (const [variable, text] of matrix) values.set(variable, ruleValue(variable, text));
    const ruleNeeds = new Map<Rule, Need[]>();
    for (const rule of rules) {
      const needs = readNeeds(rule.node, { matrix, fromRule: true }, context);
      if (needs) ruleNeeds.set(rule, needs);
    }
    const needs = readNeeds(job, { matrix, fromRule: false }, context);
    return { ...shared, name, variables: { values, open: own.open }, needs, ruleNeeds };
  });
}

/** The jobs of a configuration whose includes, `extends` and references are resolved. */
export function readJobs(root: CiNode, spend: Spend): Job[] {
  const definitions = [...entriesOf(root)].filter(
    ([name, { value }]) => isJobName(name) && (value.kind === "map" || isUnknown(value)),
  );
  const instances = new Map<string, Instance[]>();
  const doubts = new Map<string, Unknown>();
  for (const [name, { value }] of definitions) {
    const made = instancesOf(name, written(value, "parallel"), spend);
    if (isUnknown(made)) doubts.set(name, made);
    instances.set(name, isUnknown(made) ? [{ name, matrix: new Map() }] : made);
    spend(isUnknown(made) ? 1 : made.length);
  }
  const workflow = child(root, "workflow");
  const rules = entriesOf(workflow).get("rules")?.value ?? openness(workflow);
  const context = { root, instances, spend, hasWorkflowRules: isUnknown(rules) ? rules : rules !== undefined };
  return definitions.flatMap(([name, entry]) => readDefinition(entry, doubts.get(name), context));
}
