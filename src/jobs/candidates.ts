import { PIPELINE_NAME } from "../schedule/schedule.ts";
import { decideJob } from "./decide.ts";
import { usesOf } from "./expression.ts";
import type { Repository } from "./file.ts";
import type { Job } from "./job.ts";
import { anyPipeline, type Pipeline } from "./pipeline.ts";
import type { ResolvedConfig } from "./resolve.ts";
import { entriesOf, written } from "./tree.ts";
import { isUnknown } from "./unknown.ts";

const SOURCE = "CI_PIPELINE_SOURCE";
/** No string in a condition can hold a line break. */
const UNMENTIONED = "\nunmentioned";

interface Index {
  /** Jobs that some schedule may select, whatever its name. */
  general: Job[];
  byName: Map<string, Job[]>;
}

/** Undefined when a job's conditions may do more with the name than compare it with fixed text. */
function mentionedNames({ gate }: Job): string[] | undefined {
  if (typeof gate === "function") return undefined;
  const names = gate.flatMap(({ expression }) =>
    expression && !isUnknown(expression) ? usesOf(expression, PIPELINE_NAME) : [],
  );
  return names.every((name) => name !== undefined) ? names : undefined;
}

function anySchedule(name: string | undefined): Pipeline {
  const known = new Map([
    [SOURCE, "schedule"],
    [PIPELINE_NAME, name],
  ]);
  return { ...anyPipeline(), source: "schedule", predefined: (key) => known.get(key) };
}

function buildIndex({ jobs, variables, workflow = [] }: ResolvedConfig, repository: Repository): Index {
  const index: Index = { general: [], byName: new Map() };
  const [unmentioned, unnamed] = [anySchedule(UNMENTIONED), anySchedule(undefined)];
  const overridden =
    variables.values.has(SOURCE) || workflow.some(({ node }) => entriesOf(written(node, "variables")).has(SOURCE));
  for (const job of jobs) {
    const names = mentionedNames(job);
    const { passes } = decideJob(job, variables, names ? unmentioned : unnamed, repository);
    if (passes !== false || overridden || job.variables.values.has(SOURCE)) index.general.push(job);
    else for (const name of new Set(names)) index.byName.getOrInsert(name, []).push(job);
  }
  return index;
}

const indexes = new WeakMap<ResolvedConfig, Index>();
const used = new WeakSet<ResolvedConfig>();

/**
 * The jobs that a pipeline may select. A job that is skipped on every schedule with a `PIPELINE_NAME` that it does not
 * mention is tried for those that it does, which keeps thousands of jobs by thousands of schedules near linear.
 */
export function candidateJobs(
  resolved: ResolvedConfig,
  { source, variables }: Pipeline,
  repository: Repository,
): readonly Job[] {
  const name = isUnknown(variables) || variables.has(SOURCE) ? undefined : variables.get(PIPELINE_NAME);
  // An index does not pay for itself on a configuration that only one schedule's inputs make.
  const isShared = used.has(resolved);
  used.add(resolved);
  if (source !== "schedule" || typeof name !== "string" || !isShared) return resolved.jobs;
  const { general, byName } = indexes.getOrInsertComputed(resolved, () => buildIndex(resolved, repository));
  return general.concat(byName.get(name) ?? []);
}
