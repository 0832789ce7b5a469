import { expandRange, type Field, FIELDS, readValue } from "../../cron/fields.ts";
import { UserError } from "../../errors.ts";

/** A time field as cron means it. */
export interface CrontabField {
  /** The same values in GitLab's dialect. */
  text: string;
  /** Where cron picks at random, the lowest that it could. */
  values: number[];
  /** It holds every value that the field has. */
  full: boolean;
  /** It starts with `*`, which is all that cron looks at to combine the day fields and to handle clock changes. */
  starred: boolean;
  notes: string[];
}

const VALUE = String.raw`\d{1,4}|[a-z]{3}|[a-z]{3,6}day`;
const ITEM = new RegExp(String.raw`^(?:\*|(${VALUE})(?:-(${VALUE}))?)(?:/(\d{1,6}))?$`);
const RANDOM = new RegExp(`^(${VALUE})?~(${VALUE})?$`);

/** Without leading zeros, which GitLab refuses in a weekday or a step, and with names cut to three letters. */
const tidy = (text: string) =>
  text.replace(/\d+/g, (digits) => String(Number(digits))).replace(/([a-z]{3})[a-z]+/g, "$1");

function valueOf(field: Field, text: string): number {
  const value = readValue(field, tidy(text));
  if (field === FIELDS.hour && value > field.max) throw new UserError("cron has no hour 24. Write 0.");
  return value;
}

type Item = Pick<CrontabField, "text" | "values"> & { note?: string };

function readRandom(field: Field, [item, low, high]: RegExpExecArray): Item {
  const [from, to] = [low ? valueOf(field, low) : field.min, high ? valueOf(field, high) : field.max];
  if (from > to) throw new UserError(`The ${field.name} "${item}" needs its lower value first. Swap them.`);
  const text = field === FIELDS.day || field === FIELDS.month ? String(from) : `H(${from}-${to})`;
  return { text, values: [from], note: `cron picks the ${field.name} "${item}" at random; "${text}" is a fixed one.` };
}

function readItem(field: Field, item: string): Item {
  const random = RANDOM.exec(item);
  if (random) return readRandom(field, random);
  const match = ITEM.exec(item);
  // The text is not quoted: in a line that lacks a field, it is the start of the command.
  if (!match) throw new UserError(`The ${field.name} is missing or not cron's syntax. Use a value, a-b, * or */n.`);
  const [, low, high, stepText] = match;
  const step = Number(stepText ?? 1);
  if (step === 0) throw new UserError(`The step in the ${field.name} is 0. Leave it out or use 1 or more.`);
  const from = low ? valueOf(field, low) : field.min;
  const to = high ? valueOf(field, high) : low && !stepText ? from : Math.max(from, field.max);
  const values = expandRange(field, from, to, step);
  const list = values.join(",");

  if (low && !high && stepText) {
    const text = field === FIELDS.weekday || values.length === 1 ? list : `${from}-${to}/${step}`;
    const note = `Versions of cron disagree on the ${field.name} "${item}". It is written as "${text}"; check that.`;
    return { text, values, note };
  }
  if (from > to && from !== field.alias) {
    const note = `Most versions of cron refuse or ignore the wrapped ${field.name} "${item}". GitLab will run on ${list}; check that.`;
    return { text: list, values, note };
  }
  if (step > field.max - field.min + 1) {
    const note = `A step counts within its own field, so the ${field.name} "${item}" is just ${list}, in cron too.`;
    return { text: list, values, note };
  }
  return { text: from > to ? list : tidy(item), values };
}

export function readField(field: Field, written: string): CrontabField {
  const items = [...new Set(written.toLowerCase().split(","))].map((item) => readItem(field, item));
  const values = [...new Set(items.flatMap((item) => item.values))];
  const full = values.length === field.max - field.min + 1;
  return {
    text: full && items.length > 1 ? "*" : items.map((item) => item.text).join(","),
    values,
    full,
    starred: written.startsWith("*"),
    notes: items.flatMap((item) => item.note ?? []),
  };
}
