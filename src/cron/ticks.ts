import type { Cron } from "./cron.ts";
import { DAY, HOUR, inZone, MINUTE, startOfDay } from "./time.ts";
import type { WeekdayRule } from "./weekdays.ts";

type Day = Temporal.PlainDate;

/** Dates and weekdays repeat after 28 years, so a search that long without a tick will find none. */
const LONGEST_GAP_DAYS = 28 * 366;

/** GitLab takes 24 elapsed hours before the next month, which is a day early when clocks go forward on the last day. */
function lastDayOfMonth(date: Day, zone: string): number {
  return inZone(startOfDay(date.with({ day: 1 }).add({ months: 1 }), zone) - DAY, zone).day;
}

/** The week that `%` counts: elapsed time since noon on Tuesday 2019-01-01, in the schedule's zone. */
function weekNumber(date: Day, zone: string): number {
  const noon = (day: Day) => day.toZonedDateTime({ timeZone: zone, plainTime: "12:00" }).epochMilliseconds;
  return Math.floor((noon(date) - noon(new Temporal.PlainDate(2019, 1, 1))) / (7 * DAY)) + 1;
}

function matchesRule(rule: WeekdayRule | undefined, date: Day, zone: string): boolean {
  switch (rule?.kind) {
    case undefined:
      return false;
    case "every":
      return true;
    case "nth":
      return rule.nth > 0
        ? Math.ceil(date.day / 7) === rule.nth
        : Math.floor((date.daysInMonth - date.day) / 7) + 1 === -rule.nth;
    case "modulo":
      return (weekNumber(date, zone) - rule.offset) % rule.modulus === 0;
  }
}

export function matchesDate({ months, days, weekdays, bothDayFields, zone }: Cron, date: Day): boolean {
  if (!months.includes(date.month)) return false;
  const day = days?.some((value) => date.day === (value > 0 ? value : lastDayOfMonth(date, zone) + 1 + value));
  const weekday = weekdays && matchesRule(weekdays.get(date.dayOfWeek % 7), date, zone);
  if (day === undefined || weekday === undefined) return day ?? weekday ?? true;
  return bothDayFields ? day && weekday : day || weekday;
}

/** Every instant that reads as this wall-clock time: none if the clocks skip it, two if they repeat it. */
export function instantsOf(time: Temporal.PlainDateTime, zone: string): number[] {
  const readings = (["earlier", "later"] as const)
    .map((disambiguation) => time.toZonedDateTime(zone, { disambiguation }))
    .filter((zoned) => zoned.toPlainDateTime().equals(time));
  return [...new Set(readings.map((zoned) => zoned.epochMilliseconds))];
}

export function ticksOn(cron: Cron, date: Day): number[] {
  if (!matchesDate(cron, date)) return [];
  const { zone, hours, minutes } = cron;
  const start = date.toZonedDateTime(zone);
  if (start.hoursInDay === 24) {
    const midnight = start.epochMilliseconds;
    return hours.flatMap((hour) => minutes.map((minute) => midnight + hour * HOUR + minute * MINUTE));
  }
  // GitLab jumps from a day that does not match to the next midnight, and so over a day that has none.
  if (start.hour !== 0 && !matchesDate(cron, date.subtract({ days: 1 }))) return [];
  return hours
    .flatMap((hour) => minutes.flatMap((minute) => instantsOf(date.toPlainDateTime({ hour, minute }), zone)))
    .sort((a, b) => a - b);
}

function* walk(cron: Cron, from: number, days: 1 | -1): Generator<number> {
  const step = new Temporal.Duration(0, 0, 0, days);
  let date = inZone(from, cron.zone).toPlainDate();
  for (let gap = 0; gap < LONGEST_GAP_DAYS; gap++, date = date.add(step)) {
    const ticks = ticksOn(cron, date);
    if (ticks.length > 0) gap = 0;
    yield* days === 1 ? ticks : ticks.reverse();
  }
}

/** Ticks strictly after an instant, oldest first. */
export function* ticksAfter(cron: Cron, after: number): Generator<number> {
  for (const tick of walk(cron, after, 1)) if (tick > after) yield tick;
}

/** Ticks at or before an instant, newest first. */
export function* ticksUpTo(cron: Cron, last: number): Generator<number> {
  for (const tick of walk(cron, last, -1)) if (tick <= last) yield tick;
}

/** Ticks in a range that includes both ends, oldest first. */
export function* ticksBetween(cron: Cron, from: number, to: number): Generator<number> {
  for (const tick of ticksAfter(cron, from - 1)) {
    if (tick > to) return;
    yield tick;
  }
}

export const nextTick = (cron: Cron, after: number): number | undefined => ticksAfter(cron, after).next().value;

export const latestTick = (cron: Cron, upTo: number): number | undefined => ticksUpTo(cron, upTo).next().value;
