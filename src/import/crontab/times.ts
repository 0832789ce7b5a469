import { clockChanges, describeClockChange } from "../../cron/clock-changes.ts";
import { normalizeCron, parseCron, parsePattern } from "../../cron/cron.ts";
import { FIELDS } from "../../cron/fields.ts";
import { resolveSpread } from "../../cron/spread.ts";
import { DAY } from "../../cron/time.ts";
import { UserError } from "../../errors.ts";
import { type CrontabField, readField } from "./field.ts";

export type Translation = { cron: string; notes: string[]; subHourly: boolean } | { never: string };

const MACROS = "@yearly, @annually, @monthly, @weekly, @daily, @midnight, @hourly or @reboot";

/** In a leap year. */
const daysIn = (month: number) => new Temporal.PlainYearMonth(2024, month).daysInMonth;

function fieldsOf(times: readonly string[]): readonly string[] {
  const [macro] = times;
  if (!macro?.startsWith("@")) return times;
  const fields = normalizeCron(macro.toLowerCase()).split(" ");
  if (fields.length === 5) return fields;
  throw new UserError(`This is not a macro that cron knows. Use ${MACROS}.`);
}

/**
 * cron requires both day fields if either starts with `*`, and else takes either one. GitLab goes by whether a field is
 * restricted, and drops a month that lacks the day even where the weekday would match. Undefined if no day matches.
 */
function combineDays(day: CrontabField, month: CrontabField, weekday: CrontabField) {
  const short = month.values.filter((number) => daysIn(number) < Math.min(...day.values));
  const impossible = short.length === month.values.length;
  if (day.starred || weekday.starred) {
    if (impossible) return undefined;
    if (day.full || weekday.full) return { day: day.full ? "*" : day.text, weekday: weekday.full ? "*" : weekday.text };
    const note = "cron requires both day fields when one starts with *. The added & tells GitLab the same.";
    return { day: day.text, weekday: `${weekday.text}&`, note };
  }
  if (day.full || weekday.full) {
    const note = "cron runs this every day, since either day field may match and one always does. Both are now *.";
    return { day: "*", weekday: "*", note };
  }
  if (impossible) {
    const note = "Its months have no such day, so only the weekday counts. The day of the month is now *.";
    return { day: "*", weekday: weekday.text, note };
  }
  const note = `GitLab skips months without that day (${short.join(",")}) even for the weekday, and cron does not. Add a second schedule for the weekday in those months.`;
  return { day: day.text, weekday: weekday.text, note: short.length > 0 ? note : undefined };
}

/** cron makes up for a clock change, but only for a job at a fixed time. */
function clockChangeNote(expression: string, timezone: string, now: number): string[] {
  const changes = clockChanges(parseCron(expression, timezone), now, now + 366 * DAY).map(describeClockChange);
  if (changes.length === 0) return [];
  return [
    `cron runs this once when the clocks change, but GitLab ${changes.join(" and ")}. Pick another hour, or UTC.`,
  ];
}

/** A line's times in GitLab's dialect, with a note wherever the two read them differently. */
export function translateTimes(times: readonly string[], timezone: string, now: number): Translation {
  if (times[0]?.toLowerCase() === "@reboot")
    return { never: "GitLab has nothing like @reboot. Keep it on the machine, or make it a service." };
  const written = fieldsOf(times);
  const read = (name: keyof typeof FIELDS, index: number) => readField(FIELDS[name], written[index] ?? "");
  const fields = [read("minute", 0), read("hour", 1), read("day", 2), read("month", 3), read("weekday", 4)] as const;
  const [minute, hour, day, month, weekday] = fields;
  const days = combineDays(day, month, weekday);
  if (!days) return { never: "None of its months has that day, so it never runs. Correct the date, or remove it." };

  const cron = [minute.text, hour.text, days.day, month.text, days.weekday].join(" ");
  const { expression } = parsePattern(resolveSpread(cron, "", ""));
  const notes = [
    ...fields.flatMap((field) => field.notes),
    ...(days.note ? [days.note] : []),
    ...(minute.starred || hour.starred ? [] : clockChangeNote(expression, timezone, now)),
  ];
  return { cron, notes, subHourly: minute.values.length > 1 };
}
