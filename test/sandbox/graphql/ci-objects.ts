import { ALIVE, FINISHED, lastPipeline } from "../model/pipeline.ts";
import { findById } from "../model/records.ts";
import { shortRef } from "../model/refs.ts";
import { isGranular } from "../model/tokens.ts";
import { listInputs, listVariables } from "../model/variables.ts";
import { connection } from "./connection.ts";
import { globalId, graphqlTime } from "./scalars.ts";

export function userObject(user) {
  if (!user) return null;
  const { id, username, name, state, bot } = user;
  return { id: globalId("User", id), username, name, state, bot, active: state === "active" };
}

/** Variables and inputs declare no fine-grained permission, so such a token gets an empty list and no error. */
function nested({ token }, parent, entries, args, present) {
  const records = isGranular(token)
    ? []
    : entries.map((entry, index) => ({ id: parent.id * 10_000 + index, ...entry }));
  return connection(records, args, present);
}

const variableObject = ({ id, key, value, type }) => ({
  id: globalId("Ci::PipelineScheduleVariable", id),
  key,
  value,
  variableType: type.toUpperCase(),
  raw: false,
});

export function scheduleObject(viewer, schedule) {
  const { gitlab, access } = viewer;
  // A denied read is a null, never an error.
  const guarded = (list, stored, present) => (args) =>
    access.adminSchedule(schedule) ? nested(viewer, schedule, list(stored), args, present) : null;
  const nextRunAt = () => graphqlTime(schedule.nextRunAt);
  return {
    id: globalId("Ci::PipelineSchedule", schedule.id),
    description: schedule.description,
    cron: schedule.cron,
    cronTimezone: schedule.timezone,
    // Unlike REST, this drops the prefix, and a tag stored by its short name passes for a branch.
    ref: shortRef(schedule.ref),
    refForDisplay: shortRef(schedule.ref),
    forTag: schedule.ref.startsWith("refs/tags/"),
    active: schedule.active,
    owner: () => userObject(gitlab.users[schedule.owner]),
    nextRunAt,
    realNextRun: nextRunAt,
    createdAt: () => graphqlTime(schedule.createdAt),
    updatedAt: () => graphqlTime(schedule.updatedAt),
    lastPipeline: () => pipelineObject(viewer, lastPipeline(access.project, schedule)),
    userPermissions: () => ({
      adminPipelineSchedule: access.adminSchedule(schedule),
      updatePipelineSchedule: access.updateSchedule(schedule),
      playPipelineSchedule: () => access.runOn(schedule.ref),
    }),
    variables: guarded(listVariables, schedule.variables, variableObject),
    inputs: guarded(listInputs, schedule.inputs, (input) => input),
  };
}

export function pipelineObject(viewer, pipeline) {
  if (!pipeline) return null;
  const { gitlab, access } = viewer;
  return {
    id: globalId("Ci::Pipeline", pipeline.id),
    iid: String(pipeline.iid),
    name: pipeline.name,
    path: `${gitlab.settings.basePath}/${access.project.path}/-/pipelines/${pipeline.id}`,
    ref: pipeline.ref,
    sha: pipeline.sha,
    source: pipeline.source,
    status: pipeline.status.toUpperCase(),
    active: ALIVE.includes(pipeline.status),
    complete: FINISHED.includes(pipeline.status),
    duration: pipeline.duration,
    user: () => userObject(gitlab.users[pipeline.user]),
    createdAt: () => graphqlTime(pipeline.createdAt),
    updatedAt: () => graphqlTime(pipeline.updatedAt),
    startedAt: () => graphqlTime(pipeline.startedAt),
    finishedAt: () => graphqlTime(pipeline.finishedAt),
    pipelineSchedule() {
      const schedule = findById(access.project.schedules, pipeline.scheduleId);
      return schedule && scheduleObject(viewer, schedule);
    },
    manualVariables(args) {
      // Whoever can read the pipeline sees the keys.
      const showsValues = access.readPipelineVariables(pipeline);
      return nested(viewer, pipeline, listVariables(pipeline.variables), args, ({ id, key, value }) => ({
        id: globalId("Ci::PipelineVariable", id),
        key,
        value: showsValues ? value : null,
      }));
    },
  };
}
