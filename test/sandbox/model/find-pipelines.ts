import { FINISHED } from "./pipeline.ts";

const EXACT = ["scheduleId", "source", "status", "ref", "sha", "name", "user"];
const STATUS_SCOPES = { running: ["running"], pending: ["pending"], finished: FINISHED };

export const SCOPES = [...Object.keys(STATUS_SCOPES), "branches", "tags"];

const newestOfEachRef = (pipelines, tag) =>
  new Set(new Map(pipelines.filter((run) => run.tag === tag).map((run) => [run.ref, run])).values());

/** Oldest first. The ref is compared with the stored short name, so a full ref finds nothing. */
export function findPipelines(project, filter) {
  const { scope, source, createdAfter, createdBefore, updatedAfter, updatedBefore } = filter;
  const exact = EXACT.filter((field) => filter[field]);
  const within = (time, after, before) => time > (after ?? -Infinity) && time < (before ?? Infinity);
  const newest = ["branches", "tags"].includes(scope)
    ? newestOfEachRef(project.pipelines, scope === "tags")
    : undefined;
  return project.pipelines.filter(
    (run) =>
      exact.every((field) => run[field] === filter[field]) &&
      (run.source !== "parent_pipeline" || source === "parent_pipeline") &&
      within(run.createdAt, createdAfter, createdBefore) &&
      within(run.updatedAt, updatedAfter, updatedBefore) &&
      (newest?.has(run) ?? STATUS_SCOPES[scope]?.includes(run.status) ?? true),
  );
}
