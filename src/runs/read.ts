import { isAtMostDaily } from "../cron/cron.ts";
import { nextTick } from "../cron/ticks.ts";
import { DAY, HOUR } from "../cron/time.ts";
import type { GitLab } from "../gitlab/client.ts";
import { readPipelineVariables } from "../gitlab/pipeline-details.ts";
import { listPipelines, listScheduledPipelines } from "../gitlab/pipelines.ts";
import { ID_VARIABLE } from "../schedule/identity.ts";
import type { Pipeline } from "../schedule/pipeline.ts";
import { shortRef } from "../schedule/ref.ts";
import { liveText, type Project } from "../schedule/schedule.ts";
import { readBackfillName, type Run, TICK_VARIABLE } from "./run.ts";
import type { Subject } from "./subject.ts";

/** A project's API pipelines, sorted by what they turn out to be. */
export interface Backfills {
  byId: ReadonlyMap<string, readonly (Run & { id: string })[]>;
  /** With no name of ours, and variables that the token may not read. */
  unreadable: readonly Pipeline[];
  /** With no name of ours, and no variables. */
  bare: readonly Pipeline[];
}

/** A run earlier on a daily tick's own day counts for it; a day has up to 26 hours. */
const LONGEST_DAY = DAY + 2 * HOUR;

/** Found by name; variables are read only for pipelines that have no name of ours. */
export async function readBackfills(gitlab: GitLab, project: Project, createdSince: number): Promise<Backfills> {
  const pipelines = (await listPipelines(gitlab, project, "api", createdSince)).map((pipeline) => ({
    pipeline,
    named: readBackfillName(pipeline.name),
  }));
  const unnamed = pipelines.filter(({ named }) => !named).map(({ pipeline }) => pipeline);
  const variables = await readPipelineVariables(gitlab, project, unnamed, ID_VARIABLE);
  const runs = pipelines.flatMap(({ pipeline, named }) => {
    const id = named?.id ?? liveText(variables.get(pipeline.id), ID_VARIABLE);
    const time = named?.tick ?? Date.parse(liveText(variables.get(pipeline.id), TICK_VARIABLE) ?? "");
    return id && !Number.isNaN(time) ? { id, pipeline, time, backfill: true } : [];
  });
  return {
    byId: Map.groupBy(runs, ({ id }) => id),
    unreadable: unnamed.filter(({ id }) => !variables.get(id)),
    bare: unnamed.filter(({ id }) => variables.get(id)?.size === 0),
  };
}

/** A tick's backfill is never older than the tick. */
export const readBackfillsFrom = (gitlab: GitLab, project: Project, firstTick: number): Promise<Backfills> =>
  readBackfills(gitlab, project, firstTick - LONGEST_DAY);

export const backfillRuns = ({ ids }: Subject, { byId }: Backfills): Run[] =>
  [...ids].flatMap((id) => byId.get(id) ?? []);

/** Pipelines that may be this schedule's backfills, cut off before they were named. `workflow:name` names one at birth. */
export function unidentified(
  { declared, inputsOnly }: Subject,
  { unreadable, bare }: Backfills,
  autoNamed: boolean,
): Pipeline[] {
  return [...unreadable, ...(inputsOnly ? bare : [])].filter(
    ({ ref, name }) => ref === shortRef(declared.ref) && (!name || autoNamed),
  );
}

export const scheduledRun = (pipeline: Pipeline): Run => ({ pipeline, time: pipeline.createdAt, backfill: false });

/** The schedule's own runs that may count for ticks in a range. Their variables cannot be read back, so GitLab's link is all there is. */
export async function readScheduledRuns(
  gitlab: GitLab,
  project: Project,
  { cron, copies }: Subject,
  from: number,
  to: number,
): Promise<Run[]> {
  const since = isAtMostDaily(cron) ? from - LONGEST_DAY : from;
  const until = (nextTick(cron, to) ?? to) + 2 * HOUR;
  const lists = await Promise.all(copies.map(({ id }) => listScheduledPipelines(gitlab, project, id, since, until)));
  return lists.flat().map(scheduledRun);
}

/** All that may count for a schedule's ticks in a range. */
export async function readRuns(gitlab: GitLab, project: Project, subject: Subject, from: number, to: number) {
  const [scheduled, backfills] = await Promise.all([
    readScheduledRuns(gitlab, project, subject, from, to),
    readBackfillsFrom(gitlab, project, from),
  ]);
  return { runs: [...scheduled, ...backfillRuns(subject, backfills)], backfills };
}
