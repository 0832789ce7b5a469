import { authorize, invalid, Refusal } from "../http/reply.ts";
import { findPipelines, SCOPES } from "../model/find-pipelines.ts";
import { SOURCES, STATUSES } from "../model/pipeline.ts";
import { findById, isoTime } from "../model/records.ts";
import { startPipeline } from "../model/start-pipeline.ts";
import { listVariables } from "../model/variables.ts";
import { basicPipelineEntity, userEntity, variableEntity } from "./entities.ts";
import { PAGING, paginate } from "./paging.ts";
import { listOf, map, oneOf, required, string, time } from "./params.ts";

export const INPUTS_SINCE = "17.11";

export const PIPELINE_FILTERS = {
  ...PAGING,
  scope: oneOf(SCOPES),
  status: oneOf(STATUSES),
  created_after: time,
  created_before: time,
  updated_after: time,
  updated_before: time,
};

const ORDER_FIELDS = { id: "id", status: "status", ref: "ref", updated_at: "updatedAt", user_id: "user" };

export function listPipelines({ project, params }, filter = {}) {
  const listed = findPipelines(project, {
    ...params,
    ...filter,
    user: params.username,
    createdAfter: params.created_after,
    createdBefore: params.created_before,
    updatedAfter: params.updated_after,
    updatedBefore: params.updated_before,
  });
  const field = ORDER_FIELDS[params.order_by] ?? "id";
  if (field !== "id") listed.sort((a, b) => Number(a[field] > b[field]) - Number(a[field] < b[field]));
  return params.sort === "asc" ? listed : listed.reverse();
}

function openPipeline({ project, access, path }) {
  const pipeline = findById(project.pipelines, Number(path.pipeline));
  if (!pipeline) throw new Refusal(404, { message: "404 Not found" });
  authorize(access.readPipelines);
  return pipeline;
}

/** Without `name`, which the answer to a creation lacks. */
const fullEntity = ({ gitlab, project }, pipeline) => ({
  ...basicPipelineEntity(project, pipeline),
  before_sha: "0".repeat(40),
  tag: pipeline.tag,
  yaml_errors: null,
  user: userEntity(gitlab, pipeline.user),
  started_at: isoTime(pipeline.startedAt),
  finished_at: isoTime(pipeline.finishedAt),
  committed_at: null,
  duration: pipeline.duration,
  queued_duration: null,
  coverage: null,
  detailed_status: { group: pipeline.status },
});

const namedReply = (context, pipeline) => ({ body: { ...fullEntity(context, pipeline), name: pipeline.name } });

export const pipelineRoutes = {
  "POST /projects/:project/pipeline": {
    params: (gitlab) => ({
      ref: required(string),
      variables: listOf({ key: string, value: string, variable_type: oneOf(["env_var", "file"]) }),
      ...(gitlab.isAtLeast(INPUTS_SINCE) && { inputs: map }),
    }),
    handle(context) {
      const { access, params } = context;
      authorize(access.createPipelines);
      const attempt = { ref: params.ref ?? "", variables: params.variables ?? [], inputs: params.inputs ?? {} };
      const { pipeline, refusal } = startPipeline(access, attempt);
      // The creation limit too is a 400, with no `Retry-After`.
      if (refusal) throw invalid({ base: [refusal] });
      return { status: 201, body: { ...fullEntity(context, pipeline), status: "created" } };
    },
  },

  "GET /projects/:project/pipelines": {
    params: {
      ...PIPELINE_FILTERS,
      source: oneOf(SOURCES),
      ref: string,
      sha: string,
      name: string,
      username: string,
      order_by: oneOf(Object.keys(ORDER_FIELDS)),
      sort: oneOf(["asc", "desc"]),
    },
    handle(context) {
      authorize(context.access.readPipelines);
      return paginate(context, listPipelines(context), (pipeline) => ({
        ...basicPipelineEntity(context.project, pipeline),
        name: pipeline.name,
      }));
    },
  },

  "GET /projects/:project/pipelines/:pipeline": {
    handle: (context) => namedReply(context, openPipeline(context)),
  },

  "DELETE /projects/:project/pipelines/:pipeline": {
    handle(context) {
      const { pipelines } = context.project;
      const pipeline = openPipeline(context);
      authorize(context.access.is("owner"));
      pipelines.splice(pipelines.indexOf(pipeline), 1);
      return { status: 204 };
    },
  },

  "GET /projects/:project/pipelines/:pipeline/variables": {
    handle(context) {
      const pipeline = openPipeline(context);
      authorize(context.access.readPipelineVariables(pipeline));
      return { body: listVariables(pipeline.variables).map(variableEntity) };
    },
  },

  "PUT /projects/:project/pipelines/:pipeline/metadata": {
    params: { name: required(string) },
    handle(context) {
      const pipeline = openPipeline(context);
      authorize(context.access.updatePipeline(pipeline));
      const name = context.params.name?.trim() ?? "";
      if (name === "" || Array.from(name).length > 255) {
        throw new Refusal(400, { message: "400 Bad request - Failed to update pipeline" });
      }
      pipeline.name = name;
      return namedReply(context, pipeline);
    },
  },
};
