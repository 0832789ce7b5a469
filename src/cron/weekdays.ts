import { quote } from "../text/words.ts";
import { expandRange, FieldError, FIELDS, readItem, readValue, splitList } from "./fields.ts";

export type WeekdayRule =
  | { kind: "every" }
  /** `mon#2`; negative from the month's end. */
  | { kind: "nth"; nth: number }
  /** `sun%2+1` */
  | { kind: "modulo"; modulus: number; offset: number };

const FIELD = FIELDS.weekday;
const EVERY: WeekdayRule = { kind: "every" };

function readRule(suffix: string): WeekdayRule {
  const nth = /^#(-?[1-5]|l|last)$/.exec(suffix)?.[1];
  if (nth) return { kind: "nth", nth: nth.startsWith("l") ? -1 : Number(nth) };
  const [, modulus, offset] = /^%(\d+)(?:\+(\d+))?$/.exec(suffix) ?? [];
  if (Number(modulus) > 0) return { kind: "modulo", modulus: Number(modulus), offset: Number(offset ?? 0) };
  throw new FieldError(`${quote(suffix)} cannot follow a weekday. Use #1 to #5, #L, %n or %n+k.`);
}

/** Items that GitLab accepts but reads differently from what they say are refused. */
function readDays(item: string): number[] {
  const { from, to, step } = readItem(FIELD, item);
  if (from === undefined && step === undefined) {
    throw new FieldError(
      "GitLab would ignore the * in this weekday list and run on the other days only. Write * alone, or list the days.",
    );
  }
  if (from === undefined) return expandRange(FIELD, FIELD.min, FIELD.max, step || 1);
  if (to === undefined && step !== undefined) {
    throw new FieldError(
      `GitLab would ignore the step in ${quote(item)} and run on ${FIELD.names[from % 7]} only. List the days.`,
    );
  }
  if (to !== undefined && from > to && (step ?? 1) > 1) {
    throw new FieldError(
      `GitLab would ignore ${quote(item)}, a wrapped range with a step, and run every day if no other is listed. List the days.`,
    );
  }
  return expandRange(FIELD, from, to ?? from, step || 1);
}

function readEntries(item: string): [number, WeekdayRule][] {
  const split = item.search(/[#%]/);
  if (split < 0) return readDays(item).map((day) => [day, EVERY]);
  return [[readValue(FIELD, item.slice(0, split)) % 7, readRule(item.slice(split))]];
}

/** GitLab keeps one rule for each weekday. */
function winner(day: number, a: WeekdayRule, b: WeekdayRule): WeekdayRule {
  if (a.kind === "every" || b.kind === "every") return EVERY;
  if (a.kind === "modulo" && b.kind === "modulo") return (a.modulus - b.modulus || a.offset - b.offset) <= 0 ? a : b;
  const name = FIELD.names[day];
  if (a.kind !== "nth" || b.kind !== "nth") throw new FieldError(`${name} cannot have both # and %. Keep one.`);
  if (a.nth === b.nth) return a;
  throw new FieldError(
    `GitLab keeps one rule for each weekday and would run on ${name}#${Math.min(a.nth, b.nth)} only. Use one schedule for each.`,
  );
}

/** The rule for each listed weekday (0 is Sunday), or undefined where the field restricts nothing. */
export function readWeekdays(text: string): Map<number, WeekdayRule> | undefined {
  const items = splitList(FIELD, text);
  if (items.length === 1 && items[0] === "*") return undefined;
  const rules = new Map<number, WeekdayRule>();
  for (const [day, rule] of items.flatMap(readEntries)) rules.set(day, winner(day, rules.get(day) ?? rule, rule));
  return rules;
}
