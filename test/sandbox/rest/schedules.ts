import { authorize, found, Refusal } from "../http/reply.ts";
import { lastPipeline } from "../model/pipeline.ts";
import { findById, isoTime } from "../model/records.ts";
import { createSchedule, updateSchedule } from "../model/save-schedule.ts";
import { listInputs, listVariables } from "../model/variables.ts";
import { play } from "../model/worker.ts";
import { basicPipelineEntity, userEntity, variableEntity } from "./entities.ts";
import { PAGING, paginate } from "./paging.ts";
import { boolean, filled, inputValue, listOf, oneOf, required, string, withDefault } from "./params.ts";
import { INPUTS_SINCE, listPipelines, PIPELINE_FILTERS } from "./pipelines.ts";

const ALL = "/projects/:project/pipeline_schedules";
export const SCHEDULE = `${ALL}/:schedule`;

export function openSchedule({ project, access, path }) {
  if (!/^\d+$/.test(path.schedule)) throw new Refusal(400, { error: "pipeline_schedule_id is invalid" });
  return found(
    access.readPipelines ? findById(project.schedules, Number(path.schedule)) : undefined,
    "Pipeline Schedule",
  );
}

const scheduleEntity = (gitlab, schedule) => ({
  id: schedule.id,
  description: schedule.description,
  ref: schedule.ref,
  cron: schedule.cron,
  cron_timezone: schedule.timezone,
  next_run_at: isoTime(schedule.nextRunAt),
  active: schedule.active,
  created_at: isoTime(schedule.createdAt),
  updated_at: isoTime(schedule.updatedAt),
  owner: userEntity(gitlab, schedule.owner),
});

/** The answer to a write never holds variables or inputs, whoever asks. */
function writtenEntity({ gitlab, project }, schedule) {
  const last = lastPipeline(project, schedule);
  return { ...scheduleEntity(gitlab, schedule), last_pipeline: last ? basicPipelineEntity(project, last) : null };
}

// Without the right to see variables or inputs, the key is missing and the status is still 200.
const visibleInputs = ({ gitlab, access }, schedule) =>
  access.adminSchedule(schedule) && gitlab.isAtLeast(INPUTS_SINCE) && { inputs: listInputs(schedule.inputs) };

const visibleVariables = ({ access }, schedule) =>
  access.adminSchedule(schedule) && { variables: listVariables(schedule.variables).map(variableEntity) };

/** An older server does not declare `inputs`, and so drops them silently. */
const inputsParam = (gitlab, fields) =>
  gitlab.isAtLeast(INPUTS_SINCE) && { inputs: listOf({ name: required(string), ...fields }) };

export const scheduleRoutes = {
  [`GET ${ALL}`]: {
    params: { ...PAGING, scope: oneOf(["active", "inactive"]) },
    handle(context) {
      const { gitlab, project, access, params } = context;
      authorize(access.readPipelines);
      const listed = project.schedules.filter(({ active }) => !params.scope || active === (params.scope === "active"));
      return paginate(context, listed.reverse(), (schedule) => ({
        ...scheduleEntity(gitlab, schedule),
        ...visibleInputs(context, schedule),
      }));
    },
  },

  [`GET ${SCHEDULE}`]: {
    handle(context) {
      const schedule = openSchedule(context);
      const guarded = { ...visibleVariables(context, schedule), ...visibleInputs(context, schedule) };
      return { body: { ...writtenEntity(context, schedule), ...guarded } };
    },
  },

  [`GET ${SCHEDULE}/pipelines`]: {
    params: { ...PIPELINE_FILTERS, sort: withDefault(oneOf(["asc", "desc"]), "asc") },
    handle(context) {
      const listed = listPipelines(context, { scheduleId: openSchedule(context).id });
      return paginate(context, listed, (pipeline) => basicPipelineEntity(context.project, pipeline));
    },
  },

  [`POST ${ALL}`]: {
    params: (gitlab) => ({
      description: required(string),
      ref: required(filled),
      cron: required(string),
      cron_timezone: withDefault(string, "UTC"),
      active: withDefault(boolean, true),
      ...inputsParam(gitlab, { value: required(inputValue) }),
    }),
    handle(context) {
      authorize(context.access.createPipelines);
      return { status: 201, body: writtenEntity(context, createSchedule(context.access, context.params)) };
    },
  },

  [`PUT ${SCHEDULE}`]: {
    params: (gitlab) => ({
      description: string,
      ref: string,
      cron: string,
      cron_timezone: string,
      active: boolean,
      ...inputsParam(gitlab, { destroy: boolean, value: required(inputValue, ({ destroy }) => destroy !== true) }),
    }),
    handle(context) {
      const schedule = openSchedule(context);
      authorize(context.access.updateSchedule(schedule));
      return { body: writtenEntity(context, updateSchedule(context.access, schedule, context.params)) };
    },
  },

  [`POST ${SCHEDULE}/take_ownership`]: {
    handle(context) {
      const { gitlab, access, user } = context;
      const schedule = openSchedule(context);
      authorize(access.adminSchedule(schedule));
      const isOwner = schedule.owner === user.username;
      if (!isOwner) Object.assign(schedule, { owner: user.username, updatedAt: gitlab.now() });
      return { status: isOwner ? 200 : 201, body: writtenEntity(context, schedule) };
    },
  },

  [`DELETE ${SCHEDULE}`]: {
    handle(context) {
      const { project, access, request } = context;
      const schedule = openSchedule(context);
      authorize(access.adminSchedule(schedule));
      if (schedule.updatedAt > Date.parse(request.headers["if-unmodified-since"])) {
        throw new Refusal(412, { message: "412 Precondition Failed" });
      }
      project.schedules.splice(project.schedules.indexOf(schedule), 1);
      for (const pipeline of project.pipelines) if (pipeline.scheduleId === schedule.id) pipeline.scheduleId = null;
      return { status: 204 };
    },
  },

  [`POST ${SCHEDULE}/play`]: {
    handle(context) {
      const schedule = openSchedule(context);
      authorize(context.access.runOn(schedule.ref));
      return play(context.access, schedule)
        ? { status: 201, body: { message: "201 Created" } }
        : { status: 500, body: { message: "Unable to schedule pipeline run immediately" } };
    },
  },
};
