import { ticksBetween, ticksUpTo } from "../cron/ticks.ts";
import { DAY } from "../cron/time.ts";
import type { GitLab } from "../gitlab/client.ts";
import { readDurations } from "../gitlab/pipeline-details.ts";
import { listRecentScheduledPipelines } from "../gitlab/pipelines.ts";
import { findRefsOnce } from "../gitlab/refs.ts";
import type { PlanContext } from "../plan/plan.ts";
import { createCreditor, recordTicks, type TickRecord } from "../runs/credit.ts";
import { type Backfills, backfillRuns, readBackfillsFrom, readScheduledRuns, scheduledRun } from "../runs/read.ts";
import type { Run } from "../runs/run.ts";
import type { Subject } from "../runs/subject.ts";
import { isFinished } from "../schedule/pipeline.ts";
import type { LiveSchedule, Project } from "../schedule/schedule.ts";
import { type Pair, pairUp } from "../sync/pairs.ts";
import type { Target } from "../sync/targets.ts";
import { NOT_DECLARED, notesOf, type Problem, problemsOf } from "./problems.ts";

export interface Health {
  project: Project;
  name: string;
  /** Undefined for a schedule that is no longer declared. */
  subject: Subject | undefined;
  live: LiveSchedule | undefined;
  /** Oldest first. */
  records: readonly TickRecord[];
  lastRun: Run | undefined;
  lastSuccess: Run | undefined;
  /** Milliseconds by pipeline id: for `lastRun`, and with `since` for every finished run in `records`. */
  durations: ReadonlyMap<number, number>;
  problems: readonly Problem[];
  notes: readonly string[];
}

export interface SurveyOptions {
  now: number;
  /** Read history back to here too. Problems are judged on the same recent ticks either way. */
  since?: number;
  /** The pipeline that this command runs in, and the id of the schedule that started it. */
  own: { pipeline: number; schedule: string | undefined };
  fill: (project: Project, name: string, ticks: readonly number[]) => string | undefined;
}

export const RECENT_TICKS = 10;

/** A day at least; ten ticks if they fit in five weeks; and always the last two. */
function recentStart({ cron }: Subject, now: number): number {
  const ticks = ticksUpTo(cron, now)
    .take(RECENT_TICKS)
    .filter((tick, index) => index < 2 || now - tick <= 35 * DAY);
  return Math.min(now - DAY, ...ticks);
}

/** The default branch is there by definition, and a token that may not read code learns nothing. */
const refExists = async (gitlab: GitLab, project: Project, ref: string | undefined): Promise<boolean> =>
  ref === undefined || ref === project.defaultBranch || (await findRefsOnce(gitlab, project, ref))?.length !== 0;

const newest = (runs: readonly Run[]): Run | undefined =>
  runs.toSorted((a, b) => a.time - b.time || a.pipeline.id - b.pipeline.id).at(-1);

async function examine(
  gitlab: GitLab,
  project: Project,
  { recent, ...pair }: Pair & { recent: number },
  backfills: Promise<Backfills>,
  { now, since, own, fill }: SurveyOptions,
) {
  const { subject } = pair;
  const { live, declared, cron } = subject;
  const from = Math.min(recent, since ?? now);
  const [scheduled, exists, found] = await Promise.all([
    readScheduledRuns(gitlab, project, subject, from, now),
    refExists(gitlab, project, live?.ref),
    backfills,
  ]);
  const runs = [...scheduled, ...backfillRuns(subject, found)];
  const records = recordTicks(subject, ticksBetween(cron, from, now).toArray(), runs, now);

  const succeeded = ({ pipeline }: Run) => pipeline.status === "success";
  const older =
    live && !runs.some(succeeded)
      ? (await listRecentScheduledPipelines(gitlab, project, live.id)).map(scheduledRun)
      : [];
  const known = [...runs, ...older];
  // A scheduled run starts after its tick, so by time alone it would outrank the backfill that redid it.
  const last = newest(known.filter(({ pipeline }) => isFinished(pipeline)));
  const redone = last && redoneBy(subject, last, records);
  const lastRun = redone ?? last;

  const evidence = {
    ...pair,
    project,
    records: records.filter(({ tick }) => tick >= recent),
    lastRun,
    isOwn: own.schedule === subject.id || runs.some(({ pipeline }) => pipeline.id === own.pipeline),
    refExists: exists,
    now,
    fill: (ticks: readonly number[]) => fill(project, declared.name, ticks),
  };
  const lastSuccess = newest(known.filter(succeeded));
  return {
    project,
    name: declared.name,
    subject,
    live,
    records,
    lastRun,
    lastSuccess,
    problems: problemsOf(evidence),
    notes: notesOf(evidence),
  };
}

function redoneBy({ cron }: Subject, run: Run, records: readonly TickRecord[]): Run | undefined {
  const tick = createCreditor(cron)(run.time);
  const current = records.find((record) => record.tick === tick)?.run;
  return current && isFinished(current.pipeline) ? current : undefined;
}

/** The health of one project's schedules. Requests grow with the pages of history, never with the pipelines. */
export async function surveyProject(
  gitlab: GitLab,
  target: Target,
  context: PlanContext,
  options: SurveyOptions,
): Promise<Health[]> {
  const { project } = target;
  const { pairs, undeclared } = pairUp(target, context);
  const dated = pairs.map((pair) => ({ ...pair, recent: recentStart(pair.subject, options.now) }));
  const from = dated.reduce((earliest, { recent }) => Math.min(earliest, recent), options.since ?? options.now);
  const backfills = readBackfillsFrom(gitlab, project, from);
  const [examined] = await Promise.all([
    Promise.all(dated.map((pair) => examine(gitlab, project, pair, backfills, options))),
    backfills,
  ]);

  const timed = examined.flatMap(({ lastRun, records }) => [
    lastRun,
    ...(options.since === undefined ? [] : records.map(({ run }) => run)),
  ]);
  const durations = await readDurations(
    gitlab,
    project,
    timed.flatMap((run) => run?.pipeline ?? []),
  );
  const nothing = { project, subject: undefined, records: [], lastRun: undefined, lastSuccess: undefined, notes: [] };
  return [...examined, ...undeclared.map((left) => ({ ...nothing, ...left, problems: [NOT_DECLARED] }))].map(
    (health) => ({ ...health, durations }),
  );
}
