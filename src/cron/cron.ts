import { UserError } from "../errors.ts";
import { quote } from "../text/words.ts";
import { expandField, FieldError, FIELDS, isUnrestricted } from "./fields.ts";
import { readWeekdays, type WeekdayRule } from "./weekdays.ts";
import { resolveZone } from "./zone.ts";

/** A cron expression as GitLab reads it. */
export interface CronPattern {
  /** Five fields with single spaces, macros expanded: what is sent to GitLab. */
  expression: string;
  minutes: readonly number[];
  hours: readonly number[];
  /** Undefined when unrestricted. Negative days count from the month's end. */
  days: readonly number[] | undefined;
  months: readonly number[];
  weekdays: ReadonlyMap<number, WeekdayRule> | undefined;
  /** With `&`, day and weekday must both match; otherwise either may. */
  bothDayFields: boolean;
}

export interface Cron extends CronPattern {
  /** A Temporal zone identifier. */
  zone: string;
}

const MACROS = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@noon", "0 12 * * *"],
  ["@hourly", "0 * * * *"],
]);
const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const MAX_LENGTH = 1000;

/** Single spaces, and macros expanded, since servers before about 18.4 reject them. */
export function normalizeCron(text: string): string {
  const spaced = text.trim().replace(/[ \t]+/g, " ");
  return MACROS.get(spaced) ?? spaced;
}

/** Names the dialect or typing slip, where the expression as a whole shows one. */
function diagnose(expression: string, fields: readonly string[]): string | undefined {
  if (expression.length > MAX_LENGTH) return `is longer than the limit of ${MAX_LENGTH} characters. Use ranges.`;
  if (/[^\S ]/.test(expression)) return "holds a no-break space or a line break. Retype it with ordinary spaces.";
  if (/[“”‘’„«»"']/.test(expression))
    return 'has quotation marks inside it. Put one pair of straight quotes (") around it.';
  if (expression.startsWith("@"))
    return `is not a macro that GitLab knows. Use one of ${[...MACROS.keys()].join(", ")}.`;
  if (fields.includes("?")) {
    const fix =
      fields.length === 5 ? `"${expression.replaceAll("?", "*")}"` : "five fields, minute first, with * for ?";
    return `is Quartz syntax, which GitLab rejects. Write ${fix}.`;
  }
  if (
    fields.length === 6 &&
    /^[\d*/,-]+$/.test(fields[0] ?? "") &&
    /^([\d*/,#-]|sun|mon|tue|wed|thu|fri|sat)+$/i.test(fields[5] ?? "")
  ) {
    const fix = expression.includes(", ") ? "Remove the space after the comma." : "Write five fields, minute first.";
    return `has six fields, so GitLab would read the first as seconds and shift the others. ${fix}`;
  }
  if (fields.length !== 5) {
    return 'does not have five fields. Write minute, hour, day of the month, month and weekday, such as "0 2 * * *", with no zone or command.';
  }
  return undefined;
}

function readFields(expression: string): CronPattern {
  const [minute = "", hour = "", day = "", month = "", weekday = ""] = expression.toLowerCase().split(" ");
  const dayList = day.replace(/&$/, "");
  const listed = expandField(FIELDS.day, dayList);
  const days = isUnrestricted(FIELDS.day, dayList) ? undefined : listed;
  // GitLab drops a month that is too short for every listed day, even for the weekday half.
  const months = expandField(FIELDS.month, month).filter(
    (number) => days?.some((value) => Math.abs(value) <= (LONGEST_MONTHS[number - 1] ?? 0)) ?? true,
  );
  if (months.length === 0) throw new FieldError("none of its months has that day. Use L for a month's last day.");
  return {
    expression,
    minutes: expandField(FIELDS.minute, minute),
    hours: expandField(FIELDS.hour, hour),
    days,
    months,
    weekdays: readWeekdays(weekday.replace(/&$/, "")),
    bothDayFields: day.endsWith("&") || weekday.endsWith("&"),
  };
}

const patterns = new Map<string, CronPattern>();

export function parsePattern(text: string): CronPattern {
  return patterns.getOrInsertComputed(text, () => {
    const expression = normalizeCron(text);
    const mistake = diagnose(expression, expression.split(" "));
    if (mistake) throw new UserError(`${quote(expression)} ${mistake}`);
    try {
      return readFields(expression);
    } catch (error) {
      throw error instanceof FieldError ? new UserError(`In ${quote(expression)}, ${error.message}`) : error;
    }
  });
}

/** Throws a `UserError` that names the fix for anything GitLab rejects or would misread. */
export function parseCron(expression: string, timezone: string): Cron {
  return { ...parsePattern(expression), zone: resolveZone(timezone) };
}

export const sameCron = (a: string, b: string): boolean =>
  a === b || normalizeCron(a).toLowerCase() === normalizeCron(b).toLowerCase();

export const isAtMostDaily = (cron: CronPattern): boolean => cron.hours.length * cron.minutes.length === 1;

export const usesModulo = (cron: CronPattern): boolean =>
  cron.weekdays?.values().some((rule) => rule.kind === "modulo") ?? false;
