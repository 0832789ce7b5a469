import { latestTick, nextTick } from "../cron/ticks.ts";
import { HOUR, MINUTE, SECOND } from "../cron/time.ts";
import { followsFile, LATEST_START, type TickRecord } from "../runs/credit.ts";
import type { Subject } from "../runs/subject.ts";
import type { LiveSchedule } from "../schedule/schedule.ts";

/** How long after the worker's save its pipeline may take to appear. */
const CREATION = 3 * MINUTE;
/** The worker wakes every five or ten minutes, and `nextRunAt` is one of those times. */
const WORKER_STEP = 5 * MINUTE;

const within = (late: number, seconds: number): boolean => late > 0 && late <= seconds * SECOND;

/** How long after its ticks the schedule's runs usually start. */
function usualDelay(records: readonly TickRecord[]): number {
  const delays = records
    .flatMap(({ tick, run }) => (run && !run.backfill ? run.time - tick : []))
    .sort((a, b) => a - b);
  return delays[delays.length >> 1] ?? NaN;
}

/**
 * GitLab's worker saves a schedule whenever it picks a tick up, so `updatedAt` is often not an edit at all. This is the
 * tick that it picked up then, if the save came as long after that tick as the next start is planned after the next.
 * The margins are narrow because an edit that falls in them is a false alarm, while a stopped schedule is seen next time.
 */
function pickedUpTick(
  { cron }: Subject,
  { updatedAt, createdAt, nextRunAt }: LiveSchedule,
  usual: number,
): number | undefined {
  const tick = latestTick(cron, updatedAt);
  const next = nextTick(cron, updatedAt);
  if (tick === undefined || next === undefined || nextRunAt === undefined || tick < createdAt || nextRunAt < next)
    return undefined;
  // Ticks less than an hour apart each wait a different time, so there only the worker's own rhythm tells.
  const byWorker =
    next - tick < HOUR
      ? within(WORKER_STEP - ((nextRunAt - updatedAt) % WORKER_STEP), 10)
      : within(updatedAt - tick - (nextRunAt - next), 45);
  // A busy worker is later than its own plan, day after day.
  const asUsual = next - tick > HOUR && within(updatedAt - tick - usual + 30 * SECOND, 60);
  return byWorker || asUsual ? tick : undefined;
}

/** The ticks of an active schedule's lifetime that have no run, and can no longer get one from it. */
export function emptyTicks(subject: Subject, records: readonly TickRecord[], now: number): number[] {
  const { live } = subject;
  if (!live?.active || !followsFile(subject)) return [];
  return records
    .filter(
      ({ run, merged, due, tick }) => !run && !merged && !due && tick >= live.createdAt && now - tick > LATEST_START,
    )
    .map(({ tick }) => tick);
}

/** The ticks that GitLab should have run and did not. Those from before the schedule's last edit prove nothing. */
export function missedTicks(subject: Subject, records: readonly TickRecord[], now: number): number[] {
  const { live } = subject;
  if (!live) return [];
  // A worker that keeps advancing a schedule and making no pipeline is what an owner without rights on the ref looks like.
  const picked = now - live.updatedAt > CREATION ? pickedUpTick(subject, live, usualDelay(records)) : undefined;
  const silent = picked !== undefined && !records.some(({ tick, run, merged }) => tick === picked && (run || merged));
  const since = silent ? (records.findLast(({ run, tick }) => run && tick < picked)?.tick ?? 0) : live.updatedAt;
  return emptyTicks(subject, records, now).filter((tick) => tick > since);
}
