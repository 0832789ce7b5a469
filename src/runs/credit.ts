import { type Cron, isAtMostDaily, sameCron } from "../cron/cron.ts";
import { latestTick, nextTick, ticksOn } from "../cron/ticks.ts";
import { HOUR, inZone, MINUTE } from "../cron/time.ts";
import { sameZone } from "../cron/zone.ts";
import { hasFailed, isInProgress } from "../schedule/pipeline.ts";
import type { Run } from "./run.ts";
import type { Subject } from "./subject.ts";

/* Which pipelines belong to which tick. `backfill`, `history`, `status` and `report` all go by this. */

/** GitLab.com Free starts a run up to an hour after its tick, and queueing adds to that. */
export const LATEST_START = 75 * MINUTE;
/** A worker that is this far behind its own plan is not merely busy. */
export const OVERDUE = 2 * HOUR;

export interface TickRecord {
  tick: number;
  /** One that is in progress, or else the newest. */
  run: Run | undefined;
  /** The active schedule has yet to pick this tick up. */
  due: boolean;
  /** It has no run because GitLab made one run of it and the ticks just after it. */
  merged: boolean;
}

export const tickStatus = ({ run, due }: TickRecord): string => run?.pipeline.status ?? (due ? "due" : "missed");

/** The tick that a run at a given time counts for, if any. */
export function createCreditor(cron: Cron): (time: number) => number | undefined {
  const days = new Map<string, number[]>();
  return (time) => {
    const date = inZone(time, cron.zone).toPlainDate();
    const sameDay = days.getOrInsertComputed(date.toString(), () => ticksOn(cron, date));
    const earlierToday = sameDay.findLast((tick) => tick <= time);
    if (earlierToday !== undefined) return earlierToday;
    const latest = latestTick(cron, time);
    // So that a changed cron, or a play on the next morning, credits no wrong day.
    return !isAtMostDaily(cron) || (latest !== undefined && time - latest <= 2 * HOUR) ? latest : sameDay[0];
  };
}

export const followsFile = ({ declared, live }: Subject): boolean =>
  live !== undefined && sameCron(live.cron, declared.cron) && sameZone(live.timezone, declared.timezone);

/** `lastStart` is the creation of the schedule's newest run, which may be a play. */
function dueTicks(
  subject: Subject,
  credit: (time: number) => number | undefined,
  lastStart: number,
  now: number,
): (tick: number) => boolean {
  const active = subject.copies.find((copy) => copy.active);
  if (!active) return () => false;
  const latest = latestTick(subject.cron, now);
  const { nextRunAt: planned = -Infinity } = active;
  const sinceLatest = planned - (latest ?? 0);
  const forLatest = sinceLatest >= 0 && (planned <= now || sinceLatest <= HOUR);
  // A live cron that is later in the day than the file's still has a run to make too.
  const pending = planned > lastStart && (forLatest || !followsFile(subject));
  const awaited = pending ? credit(Math.max(planned, now)) : undefined;
  // A worker that is behind owes one run for all the ticks since the hour before its plan.
  const behind = planned <= now && now - planned <= OVERDUE;
  const isRecent = (tick: number) =>
    now - tick <= (tick === latest ? LATEST_START : HOUR) || (behind && planned - tick < HOUR);
  return (tick) => tick === awaited || (tick > lastStart && isRecent(tick) && credit(tick) === tick);
}

function firstAtOrAfter(sorted: readonly number[], time: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? Infinity) < time) low = middle + 1;
    else high = middle;
  }
  return sorted[low] ?? Infinity;
}

/** `ticks` are in order. They may include instants that are not the cron's, which only a backfill of that instant fills. */
export function recordTicks(
  subject: Subject,
  ticks: readonly number[],
  runs: readonly Run[],
  now: number,
): TickRecord[] {
  const credit = createCreditor(subject.cron);
  const byTick = new Map<number | undefined, Run>();
  const better = (run: Run, other: Run | undefined) =>
    !other || isInProgress(run.pipeline) || !isInProgress(other.pipeline);
  for (const run of runs.toSorted(
    (a, b) => a.pipeline.createdAt - b.pipeline.createdAt || a.pipeline.id - b.pipeline.id,
  )) {
    for (const tick of run.backfill ? [credit(run.time), run.time] : [credit(run.time)]) {
      if (better(run, byTick.get(tick))) byTick.set(tick, run);
    }
  }

  const starts = runs
    .filter(({ backfill }) => !backfill)
    .map(({ time }) => time)
    .sort((a, b) => a - b);
  const isDue = dueTicks(subject, credit, starts.at(-1) ?? -Infinity, now);

  /** The plan's slot may be an hour off, and the run late on top of that. */
  function isMerged(tick: number, next: number | undefined): boolean {
    const start = firstAtOrAfter(starts, tick);
    if (start - tick > LATEST_START + HOUR) return false;
    // Further apart, it takes a second run in the next tick's time to show that the first was this one's.
    return (
      (next ?? nextTick(subject.cron, tick) ?? Infinity) - tick < HOUR ||
      firstAtOrAfter(starts, start + 1) < (nextTick(subject.cron, start) ?? 0)
    );
  }
  return ticks.map((tick, index) => {
    const run = byTick.get(tick);
    return { tick, run, due: isDue(tick), merged: !run && isMerged(tick, ticks[index + 1]) };
  });
}

/** The ticks that a backfill would start: those with no run, or a failed one. */
export const gapsOf = (records: readonly TickRecord[]): number[] =>
  records.filter(({ run, due }) => !due && (!run || hasFailed(run.pipeline))).map(({ tick }) => tick);
