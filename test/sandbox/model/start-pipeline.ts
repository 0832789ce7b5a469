import { configError, readCiConfig } from "./ci-config.ts";
import { ALIVE, jobVariables, runPipeline } from "./pipeline.ts";
import { resolveRef } from "./refs.ts";
import { duplicates, keyErrors, storedVariable } from "./variables.ts";

export const REFUSALS = {
  variables: "Insufficient permissions to set pipeline variables",
  rateLimit: "Too many pipelines created in the last minute. Try again later.",
  activeJobs: "Project exceeded the allowed number of jobs in active pipelines. Retry later.",
  missingConfig: "Missing CI config file",
  workflowRules: "The pipeline did not run. Review the workflow:rules configuration for the pipeline.",
  emptyPipeline: "The resulting pipeline would have been empty. Review the rules configuration for the relevant jobs.",
};

export function refRefusal(access, ref) {
  const matches = resolveRef(access.project, ref);
  if (matches.length === 0) return "Reference not found";
  if (matches.length > 1) return "Ref is ambiguous";
  if (access.runOn(ref)) return undefined;
  return `You do not have sufficient permission to run a pipeline on '${matches[0].name}'. Please select a different branch or contact your administrator for assistance.`;
}

function variablesRefusal(access, variables) {
  if (variables.length > 0 && !access.setVariables) return REFUSALS.variables;
  const repeated = duplicates(variables.map(({ key }) => key));
  if (repeated.length > 0) return `Duplicate variable name${repeated.length > 1 ? "s" : ""}: ${repeated.join(", ")}`;
  const [error] = variables.flatMap(({ key }) => keyErrors(key ?? ""));
  return error && `Failed to persist the pipeline: Validation failed: Variables key ${error}`;
}

/** Counts the attempt, even one that is refused here or later. */
function rateRefusal({ project, user }, sha) {
  const { gitlab, creationWindows } = project;
  if (!gitlab.settings.pipelineLimit) return undefined;
  const { count = 25, windowMs = 60_000 } = gitlab.settings.pipelineLimit;
  const key = `${user.id}:${sha}`;
  if (!(creationWindows.get(key)?.endsAt > gitlab.now())) {
    creationWindows.set(key, { endsAt: gitlab.now() + windowMs, attempts: 0 });
  }
  return ++creationWindows.get(key).attempts > count ? REFUSALS.rateLimit : undefined;
}

function configRefusal(project, attempt) {
  const config = readCiConfig(project, attempt.ref);
  const { refusal } = project;
  return (
    (config && configError(config, attempt.inputs)) ?? (typeof refusal === "function" ? refusal(attempt) : refusal)
  );
}

function activeJobsRefusal({ gitlab, pipelines, jobsPerPipeline }) {
  const limit = gitlab.settings.activeJobsLimit;
  if (!limit) return undefined;
  const alive = pipelines.filter(({ status }) => ALIVE.includes(status)).length;
  return (alive + 1) * jobsPerPipeline > limit ? REFUSALS.activeJobs : undefined;
}

/** Gives `{ pipeline }`, or `{ refusal }` from the first of GitLab's checks to fail, with nothing saved. */
export function startPipeline(access, { ref, variables: sent = [], inputs = {}, schedule }) {
  const { project, user } = access;
  const [target] = resolveRef(project, ref);
  const variables = Object.fromEntries(
    sent.map(({ key, value, variable_type: type }) => [key, storedVariable(value, type)]),
  );
  const visible = jobVariables(project, { variables, scheduleId: schedule?.id });
  const refusal =
    refRefusal(access, ref) ||
    variablesRefusal(access, sent) ||
    rateRefusal(access, target.sha) ||
    configRefusal(project, { ref: target.name, variables: visible, inputs }) ||
    activeJobsRefusal(project);
  if (refusal) return { refusal };
  const pipeline = project.addPipeline({ ref, variables, inputs, schedule, user: user.username, status: "pending" });
  runPipeline(project, pipeline);
  return { pipeline };
}
