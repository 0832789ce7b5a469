import type { Position } from "../errors.ts";
import { candidateJobs } from "./candidates.ts";
import { decideJob, decideWorkflow } from "./decide.ts";
import { hasProblems, inputProblems } from "./inputs.ts";
import type { Job } from "./job.ts";
import type { Need } from "./needs.ts";
import type { Pipeline } from "./pipeline.ts";
import { type CiConfig, resolveConfig, type ResolvedConfig } from "./resolve.ts";
import type { Decision } from "./rules.ts";
import { textOf, written } from "./tree.ts";
import type { Trigger } from "./trigger.ts";
import { any, both, isUnknown, type Truth } from "./unknown.ts";

export type Verdict = "runs" | "skipped" | "unknown";

export interface SelectedJob {
  name: string;
  /** The name in the YAML, which `parallel` adds to. */
  definition: string;
  position: Position;
  stage: string;
  /** "runs" means that the pipeline has the job, which may still be manual. */
  verdict: Verdict;
  /** Why the verdict is unknown. */
  reason: string | undefined;
  /** Undefined when it is unknown. */
  when: string | undefined;
  /** Undefined for a job that waits for the stages before it. Only needs that are certain are listed. */
  needs: readonly Need[] | undefined;
  trigger: Trigger | undefined;
}

export interface Selection {
  /** In the order of the file. */
  jobs: SelectedJob[];
  stages: readonly string[];
  /** Why the pipeline may have jobs that are not listed. */
  unseen: string | undefined;
  /** Why GitLab certainly creates no pipeline: "edge-stages" when only `.pre` and `.post` have jobs. */
  refusal: "inputs" | "workflow" | "no-jobs" | "edge-stages" | undefined;
}

const agreed = <T>(values: readonly T[]): T | undefined =>
  values.every((value) => value === values[0]) ? values[0] : undefined;

function describe(job: Job, { passes, rules }: Decision, created: Truth): SelectedJob {
  const { name, definition, position, stage, trigger } = job;
  const truth = both(passes, created);
  const whens = rules.map(({ node }) => textOf(written(node, "when")) ?? job.when);
  const needs = rules.map((rule) => job.ruleNeeds.get(rule) ?? job.needs);
  return {
    name,
    definition,
    position,
    stage,
    verdict: isUnknown(truth) ? "unknown" : truth ? "runs" : "skipped",
    reason: isUnknown(truth) ? truth.reason : undefined,
    when: rules.length > 0 ? agreed(whens) : job.when,
    needs: rules.length > 0 ? agreed(needs) : job.needs,
    trigger,
  };
}

const isEdge = ({ stage }: Job): boolean => stage === ".pre" || stage === ".post";

function refusesInputs({ main, merged }: CiConfig, { inputs }: Pipeline): boolean {
  return !merged && !isUnknown(inputs) && hasProblems(inputProblems(main.spec, [...inputs.keys()]));
}

function selectAmong(
  config: CiConfig,
  pipeline: Pipeline,
  candidates: (resolved: ResolvedConfig) => readonly Job[],
): Selection {
  const resolved = resolveConfig(config, pipeline);
  const workflow = decideWorkflow(resolved, pipeline, config.repository);
  const decided = candidates(resolved).map((job) => ({
    job,
    decision: decideJob(job, workflow.variables, pipeline, config.repository),
  }));
  const hasJobs = any(decided, ({ job, decision }) => !isEdge(job) && decision.passes) || (resolved.unseen ?? false);

  let refusal: Selection["refusal"];
  if (refusesInputs(config, pipeline)) refusal = "inputs";
  else if (workflow.passes === false) refusal = "workflow";
  else if (hasJobs === false)
    refusal = decided.some(({ decision }) => decision.passes === true) ? "edge-stages" : "no-jobs";

  const created = !refusal && both(workflow.passes, hasJobs);
  return {
    jobs: decided.map(({ job, decision }) => describe(job, decision, created)),
    stages: resolved.stages,
    unseen: refusal ? undefined : resolved.unseen?.reason,
    refusal,
  };
}

export const selectJobs = (config: CiConfig, pipeline: Pipeline): Selection =>
  selectAmong(config, pipeline, ({ jobs }) => jobs);

/** The same, with jobs that are skipped left out where that is quicker, and in no particular order. */
export const selectLikelyJobs = (config: CiConfig, pipeline: Pipeline): Selection =>
  selectAmong(config, pipeline, (resolved) => candidateJobs(resolved, pipeline, config.repository));
