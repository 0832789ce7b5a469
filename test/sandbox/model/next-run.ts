import { parseCron } from "../../../src/cron/cron.ts";
import { ticksAfter } from "../../../src/cron/ticks.ts";

export function readCron(expression, timezone) {
  try {
    return parseCron(expression, timezone);
  } catch {
    return undefined;
  }
}

const after = (cron, time) => ticksAfter(cron, time).next().value;

/** The worker's run that will pick the schedule up, which is seldom the cron's own tick. */
export function nextRunAt({ workerCron, dailyLimit }, schedule, now) {
  const cron = readCron(schedule.cron, schedule.timezone);
  const tick = cron && after(cron, now);
  if (tick === undefined) return null;
  const worker = parseCron(workerCron, "UTC");
  if (!dailyLimit) return after(worker, now) === tick ? tick : after(worker, tick);

  // A daily limit is a grid of evenly spaced slots.
  const spacing = Math.floor(1440 / dailyLimit) * 60_000;
  const slotAfter = (time) => (Math.floor(time / spacing) + 1) * spacing;
  const workerRunsAt = (time) => after(worker, time - 1) === time;
  const [earliest, slot] = [slotAfter(now), slotAfter(tick)];
  if (workerRunsAt(tick) && tick >= earliest) return tick;
  if (workerRunsAt(slot)) return slot;
  return after(worker, after(worker, tick) >= earliest ? tick : slot);
}
