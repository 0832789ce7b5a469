import * as z from "zod/mini";
import { formatUtc, SECOND } from "../cron/time.ts";
import { isFinished, type Pipeline } from "../schedule/pipeline.ts";
import type { LiveParameter, Project } from "../schedule/schedule.ts";
import { seesAllThroughGraphql } from "./account.ts";
import { type GitLab, globalId } from "./client.ts";
import { orUndefined } from "./error.ts";
import { liveParameters } from "./live.ts";

/* What REST's lists leave out about pipelines, read a hundred at a time through GraphQL. */

type Variables = ReadonlyMap<string, LiveParameter>;

/** Up to this many, asking REST for each costs no more than paging. */
const FEW = 2;
/** A cursor's pages come one after another, so more pipelines than this are split by time and read side by side. */
const WINDOW = 380;

function windowsOf(wanted: readonly Pipeline[]) {
  return [...Map.groupBy(wanted, ({ source }) => source)].flatMap(([source, all]) => {
    const sorted = all.toSorted((a, b) => a.updatedAt - b.updatedAt);
    const parts = [...Map.groupBy(sorted, (_, index) => Math.floor(index / WINDOW)).values()];
    return parts.map((pipelines, index) => {
      const next = parts[index + 1]?.[0];
      const since = formatUtc((pipelines[0]?.updatedAt ?? 0) - SECOND);
      return { pipelines, filter: { source, since, until: next && formatUtc(next.updatedAt + SECOND) } };
    });
  });
}

async function readFields<T extends { id: number }>(
  gitlab: GitLab,
  project: Project,
  wanted: readonly Pipeline[],
  { fields, shape, maxPages }: { fields: string; shape: z.ZodMiniType<T>; maxPages: number },
): Promise<T[]> {
  const query = `query Pipelines($path: ID!, $source: String, $since: Time, $until: Time, $after: String) {
    project(fullPath: $path) {
      pipelines(source: $source, updatedAfter: $since, updatedBefore: $until, first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { id ${fields} }
      }
    }
  }`;
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.nullable(z.string()) });
  const answer = z.object({ project: z.object({ pipelines: z.object({ pageInfo, nodes: z.array(shape) }) }) });

  const windows = windowsOf(wanted).map(async ({ pipelines, filter }) => {
    const missing = new Set(pipelines.map(({ id }) => id));

    const found: T[] = [];
    const cursors: (string | null)[] = [null];
    while (missing.size > 0 && cursors.length <= maxPages) {
      const page = await gitlab.graphql(answer, query, { path: project.path, ...filter, after: cursors.at(-1) });
      if (!page) break;
      const { nodes, pageInfo: next } = page.project.pipelines;
      found.push(...nodes.filter(({ id }) => missing.delete(id)));
      if (!next.hasNextPage || cursors.includes(next.endCursor)) break;
      cursors.push(next.endCursor);
    }
    return found;
  });
  return (await Promise.all(windows)).flat();
}

const wireVariable = z.object({ key: z.string(), value: z.nullish(z.string()) });

const withVariables = z.object({
  id: globalId,
  manualVariables: z.nullable(
    z.object({ pageInfo: z.object({ hasNextPage: z.boolean() }), nodes: z.array(wireVariable) }),
  ),
});

/** GraphQL shows keys to everyone, so it can rule a pipeline out even where it hides the values. */
async function readVariablesInBulk(gitlab: GitLab, project: Project, pipelines: readonly Pipeline[], marker: string) {
  const fields = "manualVariables { pageInfo { hasNextPage } nodes { key value } }";
  const nodes = await readFields(gitlab, project, pipelines, { fields, shape: withVariables, maxPages: Infinity });
  const believable =
    nodes.some((node) => node.manualVariables?.nodes.length) ||
    (nodes.length > 0 && (await seesAllThroughGraphql(gitlab)));
  return (believable ? nodes : []).flatMap(({ id, manualVariables }): [number, Variables | undefined][] => {
    if (!manualVariables || manualVariables.pageInfo.hasNextPage) return [];
    const hidden = manualVariables.nodes.some(({ key, value }) => key === marker && value == null);
    return [[id, hidden ? undefined : liveParameters(manualVariables.nodes)]];
  });
}

/** Each pipeline's own variables; undefined where it may have the variable `marker` and its value cannot be read. */
export async function readPipelineVariables(
  gitlab: GitLab,
  project: Project,
  pipelines: readonly Pipeline[],
  marker: string,
): Promise<Map<number, Variables | undefined>> {
  const few = pipelines.length <= FEW;
  const found = new Map(few ? [] : await readVariablesInBulk(gitlab, project, pipelines, marker));
  await Promise.all(
    pipelines
      .filter(({ id }) => !found.has(id))
      .map(async ({ id }) => {
        const listed = await gitlab
          .rest(z.array(wireVariable), (rest) => rest.pipelines.allVariables(project.id, id))
          .catch(orUndefined(403, 404));
        found.set(id, listed && liveParameters(listed));
      }),
  );
  const denied = few ? pipelines.filter(({ id }) => !found.get(id)) : [];
  return new Map([...found, ...(await readVariablesInBulk(gitlab, project, denied, marker))]);
}

/**
 * How long each finished pipeline ran, in milliseconds. Where GraphQL does not say, or only many pages back, it is the
 * time from its creation to its last change, which includes queueing.
 */
export async function readDurations(
  gitlab: GitLab,
  project: Project,
  pipelines: readonly Pipeline[],
): Promise<Map<number, number>> {
  const finished = pipelines.filter(isFinished);
  const shape = z.object({ id: globalId, duration: z.nullable(z.number()) });
  const nodes = await readFields(gitlab, project, finished, {
    fields: "duration",
    shape,
    maxPages: 5 + Math.min(finished.length, WINDOW) / 50,
  });
  return new Map([
    ...finished.map(({ id, createdAt, updatedAt }) => [id, updatedAt - createdAt] as const),
    ...nodes.flatMap(({ id, duration }) => (duration === null ? [] : [[id, duration * SECOND] as const])),
  ]);
}
