import { nextTick, ticksUpTo } from "../cron/ticks.ts";
import { HOUR, MINUTE } from "../cron/time.ts";
import { followsFile, LATEST_START, type TickRecord } from "../runs/credit.ts";
import type { Subject } from "../runs/subject.ts";
import type { LiveSchedule } from "../schedule/schedule.ts";

/** How closely a change must follow the worker's timetable to be the worker's, and how long its pipeline may then take. */
const PICKUP_SLACK = 3 * MINUTE;
/** The worker wakes every five or ten minutes, and `nextRunAt` is one of those times. */
const WORKER_STEP = 5 * MINUTE;

/**
 * GitLab's worker saves a schedule whenever it picks a tick up, so `updatedAt` is often not an edit at all. This is the
 * tick that it picked up then, if the save came as long after that tick as the next start is planned after the next.
 */
function pickedUpTick({ cron }: Subject, { updatedAt, createdAt, nextRunAt }: LiveSchedule): number | undefined {
  const tick: number | undefined = ticksUpTo(cron, updatedAt).next().value;
  const next = nextTick(cron, updatedAt);
  if (tick === undefined || next === undefined || nextRunAt === undefined || tick < createdAt || nextRunAt < next)
    return undefined;
  const late = updatedAt - tick - (nextRunAt - next);
  // Ticks less than an hour apart each wait a different time, so there only the worker's own rhythm tells.
  const inRhythm = next - tick < HOUR && (nextRunAt - updatedAt) % WORKER_STEP >= WORKER_STEP - MINUTE / 2;
  return (late >= 0 && late <= PICKUP_SLACK) || inRhythm ? tick : undefined;
}

/** The ticks that GitLab should have run and did not. Those from before the schedule's last edit prove nothing. */
export function missedTicks(subject: Subject, records: readonly TickRecord[], now: number): number[] {
  const { live } = subject;
  if (!live?.active || !followsFile(subject)) return [];
  const empty = records.filter(({ run, merged }) => !run && !merged);
  const settled = empty.filter(({ due, tick }) => !due && tick >= live.createdAt).map(({ tick }) => tick);
  const sinceEdit = settled.filter((tick) => tick > live.updatedAt);

  // A worker that keeps advancing a schedule and making no pipeline is what an owner without rights on the ref looks like.
  const picked = pickedUpTick(subject, live);
  if (picked === undefined || !empty.some(({ tick }) => tick === picked)) return sinceEdit;
  const lastRun = records.findLast(({ run, tick }) => run && tick < picked)?.tick ?? 0;
  const silent = settled.filter((tick) => tick > lastRun && tick <= picked);
  const overdue = now - picked > LATEST_START || now - live.updatedAt > PICKUP_SLACK;
  return overdue ? [...silent, ...sinceEdit] : sinceEdit;
}
