import type { Cron } from "./cron.ts";
import { instantsOf, matchesDate, ticksOn } from "./ticks.ts";
import { DAY, inZone } from "./time.ts";

export interface ClockChange {
  date: string;
  /** The first wall-clock time affected, as `02:30`. */
  time: string;
  effect: "skipped" | "doubled";
}

const datesByZone = new Map<string, Temporal.PlainDate[]>();

/** The local days on either side of each change of offset. */
function changeDates(zone: string, from: number, to: number): Temporal.PlainDate[] {
  return datesByZone.getOrInsertComputed(`${zone} ${from} ${to}`, () => {
    const dates = new Set<string>();
    let change = inZone(from - DAY, zone).getTimeZoneTransition("next");
    for (; change && change.epochMilliseconds <= to + DAY; change = change.getTimeZoneTransition("next")) {
      dates.add(change.subtract({ seconds: 1 }).toPlainDate().toString()).add(change.toPlainDate().toString());
    }
    const [first, last] = [inZone(from, zone).toPlainDate().toString(), inZone(to, zone).toPlainDate().toString()];
    return [...dates].filter((date) => date >= first && date <= last).map((date) => Temporal.PlainDate.from(date));
  });
}

function changeOn(cron: Cron, date: Temporal.PlainDate): ClockChange | undefined {
  if (!matchesDate(cron, date)) return undefined;
  const ticks = ticksOn(cron, date);
  if (ticks.length === cron.hours.length * cron.minutes.length) return undefined;
  for (const hour of cron.hours) {
    for (const minute of cron.minutes) {
      const time = date.toPlainDateTime({ hour, minute });
      const count = ticks.length === 0 ? 0 : instantsOf(time, cron.zone).length;
      if (count === 1) continue;
      const effect = count === 0 ? "skipped" : "doubled";
      return { date: date.toString(), time: time.toPlainTime().toString({ smallestUnit: "minute" }), effect };
    }
  }
  return undefined;
}

/** The days in a range on which a clock change removes or doubles a tick. */
export function clockChanges(cron: Cron, from: number, to: number): ClockChange[] {
  return changeDates(cron.zone, from, to).flatMap((date) => changeOn(cron, date) ?? []);
}

export const describeClockChange = ({ date, time, effect }: ClockChange): string =>
  effect === "skipped" ? `skips ${time} on ${date}` : `runs ${time} twice on ${date}`;
