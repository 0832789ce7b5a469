import * as z from "zod/mini";
import { messageOf } from "../errors.ts";
import type { Pipeline } from "../schedule/pipeline.ts";
import type { ParameterValue, Project } from "../schedule/schedule.ts";
import { type GitLab, timestamp } from "./client.ts";
import { failureOf, GitLabError } from "./error.ts";

export interface PipelineRequest {
  ref: string;
  variables: ReadonlyMap<string, ParameterValue>;
  inputs: ReadonlyMap<string, ParameterValue>;
}

const text = z.nullish(z.string());

const pipeline = z.pipe(
  z.object({
    id: z.number(),
    status: z.string(),
    source: text,
    ref: text,
    name: text,
    created_at: timestamp,
    updated_at: z.nullish(timestamp),
    web_url: z.string(),
  }),
  z.transform((wire): Pipeline => ({
    id: wire.id,
    status: wire.status,
    source: wire.source ?? undefined,
    ref: wire.ref ?? "",
    name: wire.name ?? undefined,
    createdAt: wire.created_at,
    updatedAt: wire.updated_at ?? wire.created_at,
    webUrl: wire.web_url,
  })),
);

const iso = (instant: number | undefined) => (instant === undefined ? undefined : new Date(instant).toISOString());

/** Older servers ignore the date filter, and for a schedule the order too; so the page itself must show that it is past. */
function reachesBefore(page: readonly Pipeline[], since: number): boolean {
  const [first, last] = [page[0], page.at(-1)];
  return (
    first !== undefined && last !== undefined && first.id > last.id && page.every(({ createdAt }) => createdAt < since)
  );
}

/** Pipelines of one source created since an instant, with their names. */
export async function listPipelines(
  gitlab: GitLab,
  { id }: Project,
  source: string,
  since: number,
): Promise<Pipeline[]> {
  const filter: object = { source, createdAfter: iso(since), updatedAfter: iso(since) };
  const listed = await gitlab.pages(
    pipeline,
    (rest, page) => rest.pipelines.all(id, { ...filter, ...page }),
    (page) => reachesBefore(page, since),
  );
  return listed.filter(({ createdAt }) => createdAt >= since);
}

/** A schedule's pipelines, up to the first page that is all older than `since`. */
function pageSchedule(gitlab: GitLab, project: number, schedule: number, since: number, dates?: object) {
  const filter: object = { sort: "desc", ...dates };
  return gitlab.pages(
    pipeline,
    (rest, page) => rest.schedules.allTriggeredPipelines(project, schedule, { ...filter, ...page }),
    (page) => reachesBefore(page, since),
  );
}

/** The pipelines that GitLab links to a schedule: its own runs and its plays. */
export async function listScheduledPipelines(
  gitlab: GitLab,
  { id }: Project,
  schedule: number,
  since: number,
  until?: number,
): Promise<Pipeline[]> {
  const listed = await pageSchedule(gitlab, id, schedule, since, {
    createdAfter: iso(since),
    createdBefore: iso(until),
  });
  return listed.filter(({ createdAt }) => createdAt >= since).map((found) => ({ ...found, source: "schedule" }));
}

/** Undefined if it has been deleted. A 404 with no reason is a proxy's, not GitLab's. */
export const readPipeline = (gitlab: GitLab, project: Project, id: number): Promise<Pipeline | undefined> =>
  gitlab
    .rest(pipeline, (rest) => rest.pipelines.show(project.id, id))
    .catch((error: unknown) => {
      const { status, reason } = failureOf(error);
      if (status !== 404) throw error;
      if (!reason) throw new GitLabError(messageOf(error), { status, transient: true });
      return undefined;
    });

/** Sent once. If it fails with `uncertain`, the pipeline may exist. */
export function startPipeline(
  gitlab: GitLab,
  { id }: Project,
  { ref, variables, inputs }: PipelineRequest,
): Promise<Pipeline> {
  const options: object = {
    variables:
      variables.size > 0
        ? [...variables].map(([key, { value, type }]) => ({ key, value, variable_type: type }))
        : undefined,
    inputs: inputs.size > 0 ? Object.fromEntries([...inputs].map(([name, { value }]) => [name, value])) : undefined,
  };
  return gitlab.rest(pipeline, (rest) => rest.pipelines.create(id, ref, options));
}

/** GitLab reports its limits on new pipelines and on active jobs as a 400. Nothing was made, so a later try is safe. */
export function isPipelineLimit(error: unknown): boolean {
  const { status, reason = "", uncertain } = failureOf(error);
  return !uncertain && (status === 429 || /Too many pipelines created|jobs in active pipelines/.test(reason));
}

/** gitbeaker has no method for this route. */
export const namePipeline = (gitlab: GitLab, project: Project, id: number, name: string): Promise<unknown> =>
  gitlab.send((rest) =>
    rest.pipelines.requester.put(`projects/${project.id}/pipelines/${id}/metadata`, { body: { name } }),
  );

/** A schedule's latest pipelines, however old, newest first. An older server lists oldest first, so all its pages are read. */
export async function listRecentScheduledPipelines(
  gitlab: GitLab,
  { id }: Project,
  schedule: number,
): Promise<Pipeline[]> {
  const listed = await pageSchedule(gitlab, id, schedule, Infinity);
  return listed.sort((a, b) => b.id - a.id).slice(0, 100);
}
