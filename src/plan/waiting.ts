import { type Cron, parseCron } from "../cron/cron.ts";
import { latestTick, nextTick } from "../cron/ticks.ts";
import { formatUtc } from "../cron/time.ts";
import { UserError } from "../errors.ts";
import type { LiveSchedule } from "../schedule/schedule.ts";
import { quote } from "../text/words.ts";
import type { Change, Issue } from "./plan.ts";

function liveCron({ cron, timezone }: LiveSchedule): Cron | undefined {
  try {
    return parseCron(cron, timezone);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** A tick that has passed, and for which GitLab still plans a start. */
function waitingTick(live: LiveSchedule, now: number): number | undefined {
  const cron = liveCron(live);
  const { active, nextRunAt } = live;
  if (!cron || !active || nextRunAt === undefined || nextRunAt >= (nextTick(cron, now) ?? 0)) return undefined;
  const tick = latestTick(cron, now);
  return tick !== undefined && tick <= nextRunAt && tick > live.updatedAt ? tick : undefined;
}

/** GitLab plans the next start afresh when the cron or zone changes, and older releases do on every edit. */
export function waitingRunNotes(changes: readonly Change[], now: number): Issue[] {
  return changes.flatMap((change) => {
    const tick = change.action === "update" && change.target.active ? waitingTick(change.live, now) : undefined;
    if (tick === undefined) return [];
    return {
      level: "note",
      message: `GitLab has yet to start ${quote(change.name)} for ${formatUtc(tick)}, and an edit now may make it skip that run. Apply once it has started, or backfill that tick.`,
    };
  });
}
