import type { Repository } from "./file.ts";
import type { Job } from "./job.ts";
import { lookupVariable, type Pipeline } from "./pipeline.ts";
import type { ResolvedConfig } from "./resolve.ts";
import { decide, type Decision } from "./rules.ts";
import { openness, written } from "./tree.ts";
import { isUnknown, type Truth, unknown } from "./unknown.ts";
import { readVariables, type Variables } from "./variables.ts";

/** What a job's own conditions say, whether or not there is a pipeline. */
export function decideJob(job: Job, globals: Variables, pipeline: Pipeline, repository: Repository): Decision {
  const get = (name: string) => {
    const own = job.variables.values.get(name);
    if (own !== undefined || !globals.values.has(name)) return own;
    const inherits = job.inherits(name);
    return isUnknown(inherits) ? inherits : inherits ? globals.values.get(name) : undefined;
  };
  const scope = { get, open: job.variables.open ?? globals.open };
  const context = { pipeline, repository, variable: (name: string) => lookupVariable(name, pipeline, scope) };
  return typeof job.gate === "function" ? { passes: job.gate(context), rules: [] } : decide(job.gate, context);
}

export interface Workflow {
  passes: Truth;
  /** The global variables, with those of the rule that matched. */
  variables: Variables;
}

export function decideWorkflow(config: ResolvedConfig, pipeline: Pipeline, repository: Repository): Workflow {
  const { workflow, variables } = config;
  if (!workflow) return { passes: true, variables };
  const scope = { get: (name: string) => variables.values.get(name), open: variables.open };
  const variable = (name: string) => lookupVariable(name, pipeline, scope);
  const { passes, rules } = decide(workflow, { pipeline, variable, repository });

  const options = rules.map(({ node }) => readVariables(written(node, "variables") ?? openness(node)));
  const values = new Map(variables.values);
  for (const name of new Set(options.flatMap((option) => [...option.values.keys()]))) {
    const [value, ...others] = new Set(options.map((option) => option.values.get(name) ?? variables.values.get(name)));
    const isCertain = value !== undefined && others.length === 0;
    values.set(name, isCertain ? value : unknown(`$${name} depends on which of the workflow:rules matches`));
  }
  return { passes, variables: { values, open: options.find((option) => option.open)?.open ?? variables.open } };
}
