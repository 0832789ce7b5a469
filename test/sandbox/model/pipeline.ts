import { dictionary, findById } from "./records.ts";
import { resolveRef, shortRef } from "./refs.ts";
import { listVariables } from "./variables.ts";

const WAITING = ["created", "waiting_for_resource", "preparing", "waiting_for_callback", "pending"];
export const ALIVE = [...WAITING, "running", "canceling"];
export const FINISHED = ["success", "failed", "canceled", "skipped"];
export const STATUSES = [...ALIVE, ...FINISHED, "manual", "scheduled"];

export const SOURCES = (
  "unknown push web trigger schedule api external pipeline chat webide merge_request_event " +
  "external_pull_request_event parent_pipeline ondemand_dast_scan security_orchestration_policy"
).split(" ");

/** The pipeline's own variables under its schedule's, as plain text. */
export function jobVariables(project, { variables, scheduleId }) {
  const merged = { ...variables, ...findById(project.schedules, scheduleId)?.variables };
  return Object.fromEntries(listVariables(merged).map(({ key, value }) => [key, value]));
}

function workflowName(project, pipeline) {
  if (!project.workflowName) return null;
  const variables = jobVariables(project, pipeline);
  const expand = (_, braced, bare) => variables[braced ?? bare] ?? "";
  return project.workflowName.replace(/\$(?:\{(\w+)\}|(\w+))/g, expand).trim() || null;
}

export function newPipeline(project, { schedule, variables, inputs, ref: givenRef, ...seed }) {
  const { gitlab } = project;
  const { status = "success", createdAt = gitlab.now(), duration = 60 } = seed;
  const ref = givenRef ?? schedule?.ref ?? project.defaultBranch;
  const [target] = resolveRef(project, ref);
  const finishedAt = FINISHED.includes(status) ? Math.min(createdAt + duration * 1000, gitlab.now()) : null;
  const pipeline = {
    id: gitlab.nextId("pipeline"),
    iid: project.pipelines.length + 1,
    ref: shortRef(ref),
    tag: target?.tag ?? false,
    sha: target?.sha ?? "0".repeat(40),
    source: schedule ? "schedule" : "api",
    scheduleId: schedule?.id ?? null,
    user: schedule?.owner ?? gitlab.defaultUser,
    // A schedule's variables are never copied to its pipelines.
    variables: dictionary(variables),
    inputs: dictionary(inputs ?? schedule?.inputs),
    status,
    createdAt,
    startedAt: WAITING.includes(status) ? null : createdAt,
    finishedAt,
    updatedAt: finishedAt ?? createdAt,
    duration: finishedAt === null ? null : duration,
  };
  return { ...pipeline, name: workflowName(project, pipeline), ...seed };
}

/** Hooks answer with a status alone, or with an object. */
export const asOutcome = (answer) => (typeof answer === "string" ? { status: answer } : { ...answer });

export function outcomeOf(project, pipeline) {
  return asOutcome(project.outcome?.({ ...pipeline, variables: jobVariables(project, pipeline) }));
}

/** Takes a pending pipeline to its outcome, unless a test sets its status first. */
export function runPipeline(project, pipeline) {
  const { gitlab } = project;
  const { status = "success", pendingMs = 2, runningMs = 5, duration } = outcomeOf(project, pipeline);
  const finish = () => {
    if (pipeline.status !== "running" || status === "running") return;
    Object.assign(pipeline, { status, updatedAt: gitlab.now() });
    if (!FINISHED.includes(status)) return;
    Object.assign(pipeline, { finishedAt: gitlab.now(), duration: duration ?? Math.ceil(runningMs / 1000) });
  };
  gitlab.later(pendingMs, () => {
    if (pipeline.status !== "pending" || status === "pending") return;
    Object.assign(pipeline, { status: "running", startedAt: gitlab.now(), updatedAt: gitlab.now() });
    gitlab.later(runningMs, finish);
  });
}

export const lastPipeline = (project, schedule) => project.pipelines.findLast((run) => run.scheduleId === schedule.id);
