import { parseCron } from "../cron/cron.ts";
import { resolveSpread, usesSpread } from "../cron/spread.ts";
import { cronWarnings } from "../cron/warnings.ts";
import type { Finding } from "../errors.ts";
import type { DeclaredSchedule } from "../schedule/schedule.ts";

/** What valid schedules will do that their author probably does not expect. */
export function scheduleWarnings(schedules: readonly DeclaredSchedule[], now: number): Finding[] {
  const known = new Map<string, string[]>();
  return schedules.flatMap(({ name, cron, timezone, locate }) => {
    // An `H` that is still open has no project yet. Any minute serves to show a bad hour, but an open hour shows nothing.
    if (usesSpread(cron.split(" ")[1] ?? "")) return [];
    const expression = usesSpread(cron) ? resolveSpread(cron, "", name) : cron;
    return known
      .getOrInsertComputed(`${expression} ${timezone}`, () => cronWarnings(parseCron(expression, timezone), now))
      .map((message): Finding => ({ severity: "warning", code: "cron", message, position: locate("cron") }));
  });
}
