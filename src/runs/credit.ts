import { type Cron, isAtMostDaily, sameCron } from "../cron/cron.ts";
import { nextTick, ticksOn, ticksUpTo } from "../cron/ticks.ts";
import { HOUR, inZone, MINUTE } from "../cron/time.ts";
import { sameZone } from "../cron/zone.ts";
import { hasFailed, isFinished } from "../schedule/pipeline.ts";
import type { Run } from "./run.ts";
import type { Subject } from "./subject.ts";

/* Which pipelines belong to which tick. `backfill`, `history`, `status` and `report` all go by this. */

/** GitLab.com Free starts a run up to an hour after its tick, and queueing adds to that. */
export const LATEST_START = 75 * MINUTE;

export interface TickRecord {
  tick: number;
  /** One that is not finished, or else the newest. */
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
    const latest: number | undefined = ticksUpTo(cron, time).next().value;
    // So that a changed cron, or a play on the next morning, credits no wrong day.
    return !isAtMostDaily(cron) || (latest !== undefined && time - latest <= 2 * HOUR) ? latest : sameDay[0];
  };
}

export const followsFile = ({ declared, live }: Subject): boolean =>
  live !== undefined && sameCron(live.cron, declared.cron) && sameZone(live.timezone, declared.timezone);

function dueTicks(
  subject: Subject,
  credit: (time: number) => number | undefined,
  now: number,
): (tick: number) => boolean {
  const active = subject.copies.find((copy) => copy.active);
  if (!active) return () => false;
  const latest: number | undefined = ticksUpTo(subject.cron, now).next().value;
  const { nextRunAt } = active;
  // A worker that is behind, or a live cron that is later in the day than the file's, still has a run to make.
  const pending =
    nextRunAt !== undefined && (followsFile(subject) ? nextRunAt <= now && nextRunAt >= (latest ?? 0) : true);
  const awaited = pending ? credit(Math.max(nextRunAt, now)) : undefined;
  return (tick) => tick === awaited || (now - tick <= (tick === latest ? LATEST_START : HOUR) && credit(tick) === tick);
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
    !other || !isFinished(run.pipeline) || isFinished(other.pipeline);
  for (const run of runs.toSorted(
    (a, b) => a.pipeline.createdAt - b.pipeline.createdAt || a.pipeline.id - b.pipeline.id,
  )) {
    for (const tick of run.backfill ? [credit(run.time), run.time] : [credit(run.time)]) {
      if (better(run, byTick.get(tick))) byTick.set(tick, run);
    }
  }

  const isDue = dueTicks(subject, credit, now);
  const starts = runs
    .filter(({ backfill }) => !backfill)
    .map(({ time }) => time)
    .sort((a, b) => a - b);
  return ticks.map((tick, index) => {
    const run = byTick.get(tick);
    const start = firstAtOrAfter(starts, tick);
    const crowded = () => (ticks[index + 1] ?? nextTick(subject.cron, tick) ?? Infinity) - tick < HOUR;
    return {
      tick,
      run,
      due: start === Infinity && isDue(tick),
      merged: !run && start - tick <= LATEST_START && crowded(),
    };
  });
}

/** The ticks that a backfill would start: those with no run, or a failed one. */
export const gapsOf = (records: readonly TickRecord[]): number[] =>
  records.filter(({ run, due }) => !due && (!run || hasFailed(run.pipeline))).map(({ tick }) => tick);
