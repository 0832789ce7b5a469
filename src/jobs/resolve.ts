import { budget, OverBudget, type Spend } from "./budget.ts";
import type { Context } from "./conditions.ts";
import { applyExtends } from "./extends.ts";
import type { CiFile, Repository } from "./file.ts";
import { expandFile, inDoubt } from "./includes.ts";
import { type Given, pipelineInput } from "./inputs.ts";
import { type Job, readJobs } from "./job.ts";
import { lookupVariable, type Pipeline } from "./pipeline.ts";
import { applyReferences } from "./references.ts";
import { readRules, type Rule } from "./rules.ts";
import { child, type CiNode, itemsOf, merge, openness, textOf, written } from "./tree.ts";
import { isUnknown, type Unknown, unknown } from "./unknown.ts";
import { readVariables, type Variables } from "./variables.ts";

export interface CiConfig {
  main: CiFile;
  repository: Repository;
  /** For GitLab's `merged_yaml`, in which includes are resolved and inputs have their defaults. */
  merged?: true;
}

/** A configuration as one pipeline sees it: inputs and the rules of includes make it differ between pipelines. */
export interface ResolvedConfig {
  jobs: readonly Job[];
  stages: readonly string[];
  variables: Variables;
  workflow: readonly Rule[] | undefined;
  hasName: boolean;
  /** Why there may be more jobs. */
  unseen: Unknown | undefined;
}

const OTHER_INPUTS = unknown("GitLab's merged configuration does not reflect a pipeline's inputs");

const hasInputs = ({ inputs }: Pipeline): boolean => isUnknown(inputs) || inputs.size > 0;

function expand({ main, merged }: CiConfig, context: Context, given: Given, spend: Spend): CiNode | undefined {
  const root = merged ? main.body : expandFile(main, given, { ...context, spend, parents: [] });
  if (root?.kind !== "map") return root;
  const whole = applyReferences(applyExtends(root, spend), spend);
  return merged && hasInputs(context.pipeline)
    ? merge(OTHER_INPUTS, inDoubt(whole, OTHER_INPUTS, spend), spend)
    : whole;
}

function read(root: CiNode | undefined, spend: Spend): ResolvedConfig {
  const jobs = root ? readJobs(root, spend) : [];
  const listed = itemsOf(written(root, "stages"), spend).flatMap((stage) => textOf(stage) ?? []);
  const named = [...(listed.length > 0 ? listed : ["build", "test", "deploy"]), ...jobs.map((job) => job.stage)];
  const workflow = child(root, "workflow");
  const rules = child(workflow, "rules");
  return {
    jobs,
    stages: [...new Set([".pre", ...named.filter((stage) => stage !== ".post"), ".post"])],
    variables: readVariables(child(root, "variables")),
    workflow: rules && readRules(rules, spend),
    hasName: written(workflow, "name") !== undefined,
    unseen: openness(root),
  };
}

function resolveAfresh(config: CiConfig, context: Context, given: Given): ResolvedConfig {
  try {
    const spend = budget();
    return read(expand(config, context, given, spend), spend);
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    return read(unknown(`${config.main.name} expands to more than can be checked`), budget());
  }
}

interface Cache {
  /** Every variable and input that resolving has read so far. */
  variables: Set<string>;
  inputs: Set<string>;
  resolved: Map<string, ResolvedConfig>;
}

const caches = new WeakMap<CiConfig, Cache>();
const MAX_CACHED = 8;

/** Pipelines that agree on the inputs and variables that shape a configuration share one result. */
export function resolveConfig(config: CiConfig, pipeline: Pipeline): ResolvedConfig {
  const cache = caches.getOrInsertComputed(config, () => ({
    variables: new Set(),
    inputs: new Set(),
    resolved: new Map(),
  }));
  const { main, merged, repository } = config;
  const variable = (name: string) => {
    cache.variables.add(name);
    return lookupVariable(name, pipeline);
  };
  const input = (name: string) => {
    cache.inputs.add(name);
    return isUnknown(pipeline.inputs) ? pipeline.inputs : pipeline.inputs.get(name);
  };
  const key = (): string =>
    JSON.stringify([
      merged ? hasInputs(pipeline) : written(main.body, "include") && pipeline.changes,
      [...cache.variables].map(variable),
      [...cache.inputs].map(input),
    ]);
  const known = cache.resolved.get(key());
  if (known) return known;
  const resolved = resolveAfresh(config, { pipeline, variable, repository }, (name) =>
    pipelineInput(main.spec, name, input(name)),
  );
  if (cache.resolved.size >= MAX_CACHED) cache.resolved.clear();
  cache.resolved.set(key(), resolved);
  return resolved;
}
