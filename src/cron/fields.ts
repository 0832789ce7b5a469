import { CronExpressionParser } from "cron-parser";
import { Settings } from "luxon";
import { UserError } from "../errors.ts";
import { quote } from "../text/words.ts";

/** What is wrong with one field; the caller adds the whole expression. */
export class FieldError extends UserError {}

export interface Field {
  name: string;
  min: number;
  max: number;
  /** The highest value that may be written, where it is above `max`: hour 24, weekday 7. */
  alias?: number;
  names?: readonly string[];
}

export const FIELDS = {
  minute: { name: "minute", min: 0, max: 59 },
  hour: { name: "hour", min: 0, max: 23, alias: 24 },
  day: { name: "day of the month", min: 1, max: 31 },
  month: { name: "month", min: 1, max: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  weekday: { name: "weekday", min: 0, max: 6, alias: 7, names: "sun mon tue wed thu fri sat".split(" ") },
} satisfies Record<string, Field>;

// cron-parser makes a Luxon date on every parse, and looking up the system's locale is a sixth of a short command's time.
Settings.defaultLocale = "en-US";

const spans = new Map<string, readonly number[]>();

/** cron-parser expands one plain ascending range at a time; its minute field is wide enough for all five. */
function span(from: number, to: number): readonly number[] {
  if (from < 0)
    return span(-to, -from)
      .map((value) => -value)
      .reverse();
  return spans.getOrInsertComputed(`${from}-${to}`, (range) => [
    ...CronExpressionParser.parse(`${range} * * * *`).fields.minute.values,
  ]);
}

/** A range may wrap, and its step keeps counting across the wrap. */
export function expandRange(field: Field, from: number, to: number, step: number): number[] {
  const start = from === field.alias && to !== from ? field.min : from;
  const [min, max] = from < 0 ? [-field.max, -1] : [field.min, field.max];
  const values = start <= to ? span(start, to) : [...span(start, max), ...span(min, to)];
  return values.filter((_, index) => index % step === 0).map((value) => (value === field.alias ? field.min : value));
}

export function readValue(field: Field, text: string): number {
  const named = field.names?.indexOf(text) ?? -1;
  if (named >= 0) return field.min + named;
  const isDay = field === FIELDS.day;
  if (isDay && (text === "l" || text === "last")) return -1;
  const value = (field === FIELDS.weekday ? /^\d$/ : /^-?\d\d?$/).test(text) ? Number(text) : NaN;
  const size = isDay ? Math.abs(value) : text.startsWith("-") ? NaN : value;
  if (size >= field.min && size <= (field.alias ?? field.max)) return value;
  const names = field.names ? ` or ${field.names[0]}-${field.names.at(-1)}` : "";
  throw new FieldError(`${quote(text)} is not a valid ${field.name}. Use ${field.min}-${field.max}${names}.`);
}

export interface Item {
  /** Missing for `*` and for a bare `/n`. */
  from?: number;
  to?: number;
  step?: number;
}

export function readItem(field: Field, text: string): Item {
  const match = /^(?:\*|(-?[a-z\d]+)(?:-(-?[a-z\d]+))?)?(?:\/(\d+))?$/.exec(text);
  if (!match) throw new FieldError(`${quote(text)} is not a valid ${field.name}. Use a value, a-b, * or */n.`);
  const [, from, to, step] = match;
  if (step && step.length > 2) {
    throw new FieldError(`a step has at most two digits and counts within its own field. Use the next field instead.`);
  }
  return {
    ...(from && { from: readValue(field, from) }),
    ...(to && { to: readValue(field, to) }),
    ...(step && { step: Number(step) }),
  };
}

/** GitLab lets commas be doubled or trail. */
export function splitList(field: Field, text: string): string[] {
  const items = text.split(",").filter(Boolean);
  if (items.length === 0) throw new FieldError(`the ${field.name} is empty. Write a value or *.`);
  return [...new Set(items)];
}

function expandItem(field: Field, { from, to, step }: Item): number[] {
  if (step === 0) throw new FieldError("a step cannot be 0. Leave it out or use 1 or more.");
  if (from === undefined) return expandRange(field, field.min, field.max, step ?? 1);
  if (to === undefined && step === undefined) return expandRange(field, from, from, 1);
  const end = to ?? (from < 0 ? -1 : field.max);
  if (from < 0 && end > 0) {
    throw new FieldError(
      'a range cannot start from the end of the month and finish on a plain day. "-3" is the third day from the end.',
    );
  }
  // `25-L` is 25-31, not "up to this month's last day".
  return expandRange(field, from, from > 0 && end < 0 ? field.max : end, step ?? 1);
}

/** The sorted values of a minute, hour, day or month field. Negative days count from the month's end. */
export function expandField(field: Field, text: string): number[] {
  const values = splitList(field, text).flatMap((item) => expandItem(field, readItem(field, item)));
  return [...new Set(values)].sort((a, b) => a - b);
}

/** One item that spans the whole field lifts the restriction; `1-15,16-31` does not. */
export const isUnrestricted = (field: Field, text: string): boolean =>
  splitList(field, text).some((item) => {
    const values = expandItem(field, readItem(field, item));
    return values[0] === field.min && values.length === field.max - field.min + 1;
  });
