import type { Spend } from "./budget.ts";
import { type CiNode, entriesOf, isFalse, isTrue, itemsOf, textOf, written } from "./tree.ts";
import { valueNode } from "./variables.ts";

export interface Trigger {
  /** A child pipeline, or a pipeline of another project. */
  kind: "child" | "project";
  /** Whether the downstream pipeline gets this one's `CI_PIPELINE_CREATED_AT`, as itself or under another name. */
  passesDate: boolean;
}

const holdsDate = (node: CiNode | undefined, isPassed: (name: string) => boolean = () => true): boolean =>
  entriesOf(node)
    .entries()
    .some(
      ([name, { value }]) => isPassed(name) && /\$\{?CI_PIPELINE_CREATED_AT\b/.test(textOf(valueNode(value)) ?? ""),
    );

/** By default the YAML's variables are forwarded, and those of the pipeline or its schedule are not. */
export function readTrigger(
  job: CiNode,
  root: CiNode,
  inherits: (name: string) => boolean,
  spend: Spend,
): Trigger | undefined {
  const trigger = written(job, "trigger");
  if (!trigger) return undefined;
  const forward = written(trigger, "forward");
  const include = written(trigger, "include");
  const inVariables =
    [job, ...itemsOf(written(job, "rules"), spend)].some((owner) => holdsDate(written(owner, "variables"))) ||
    holdsDate(written(root, "variables"), inherits);
  const passesDate =
    isTrue(written(forward, "pipeline_variables")) ||
    (inVariables && !isFalse(written(forward, "yaml_variables"))) ||
    [trigger, ...itemsOf(include, spend)].some((owner) => holdsDate(written(owner, "inputs")));
  return { kind: include ? "child" : "project", passesDate };
}
