import { GraphQLError } from "graphql";
import { Access } from "../model/access.ts";
import { findPipelines } from "../model/find-pipelines.ts";
import { SOURCES } from "../model/pipeline.ts";
import { findById } from "../model/records.ts";
import { pipelineObject, scheduleObject } from "./ci-objects.ts";
import { connection } from "./connection.ts";
import { globalId, readGlobalId, readTime } from "./scalars.ts";

const MAX_PIPELINE_IDS = 20;

function withIds(records, model, ids) {
  if (!ids?.length) return records;
  const wanted = new Set(ids.map((id) => readGlobalId(model, id)));
  return records.filter(({ id }) => wanted.has(id));
}

function schedules(viewer, args) {
  const { project, readPipelines } = viewer.access;
  const listed = withIds(project.schedules, "Ci::PipelineSchedule", args.ids).filter(
    ({ active }) => !args.status || active === (args.status === "ACTIVE"),
  );
  const page = connection(listed, args, (schedule) => scheduleObject(viewer, schedule));
  // Nodes are dropped one by one after the query has run, so `count` still tells that there are some.
  return readPipelines ? page : { ...page, nodes: [], edges: [] };
}

function pipelines(viewer, args) {
  const { project, readPipelines } = viewer.access;
  if (args.ids?.length > MAX_PIPELINE_IDS) throw new GraphQLError(`ids is too long (maximum is ${MAX_PIPELINE_IDS})`);
  const matching = findPipelines(project, {
    // REST refuses an unknown source; here it is ignored.
    source: SOURCES.includes(args.source) ? args.source : undefined,
    ref: args.ref,
    sha: args.sha,
    user: args.username,
    status: args.status?.toLowerCase(),
    scope: args.scope?.toLowerCase(),
    updatedAfter: readTime(args.updatedAfter),
    updatedBefore: readTime(args.updatedBefore),
  });
  const listed = readPipelines ? withIds(matching, "Ci::Pipeline", args.ids) : [];
  return connection(listed, args, (pipeline) => pipelineObject(viewer, pipeline));
}

function onePipeline(viewer, { id, iid }) {
  const { project, readPipelines } = viewer.access;
  if (!readPipelines) return null;
  const pipeline = id
    ? findById(project.pipelines, readGlobalId("Ci::Pipeline", id))
    : project.pipelines.find((candidate) => String(candidate.iid) === iid);
  return pipelineObject(viewer, pipeline);
}

export function projectObject(caller, project) {
  const access = new Access(project, caller.user);
  const viewer = { ...caller, access };
  return {
    id: globalId("Project", project.id),
    name: project.name,
    fullPath: project.path,
    webUrl: project.webUrl,
    archived: project.archived,
    jobsEnabled: project.ciEnabled,
    repository: () =>
      access.readCode
        ? { rootRef: project.isEmpty ? null : project.defaultBranch, empty: project.isEmpty, exists: true }
        : null,
    pipelineSchedules: (args) => schedules(viewer, args),
    pipelines: (args) => pipelines(viewer, args),
    pipeline: (args) => onePipeline(viewer, args),
  };
}
