import cronstrue from "cronstrue";
import { type CronPattern, parsePattern } from "./cron.ts";
import { FIELDS } from "./fields.ts";
import type { WeekdayRule } from "./weekdays.ts";

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const ORDINALS = ["", "first", "second", "third", "fourth", "fifth"];

/** Consecutive values as ranges: `1-5,9`. */
function runsOf(values: readonly number[]): string {
  const runs: number[][] = [];
  for (const value of values) {
    const run = runs.at(-1);
    if (run?.at(-1) === value - 1) run.push(value);
    else runs.push([value]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join(","))).join(",");
}

/** The field in standard cron, which is the only dialect that cronstrue reads correctly. */
function standardField(values: readonly number[], { min, max }: { min: number; max: number }): string {
  const step = (values[1] ?? min) - min;
  const even = values.length > 2 && values.length * step === max - min + 1;
  if (even && values.every((value, index) => value === min + index * step)) return step === 1 ? "*" : `*/${step}`;
  return runsOf(values);
}

const fromEnd = (count: number): string => (count === 1 ? "last" : `${ORDINALS[count] ?? `number ${count}`} from last`);

function describeWeekday(day: number, rule: WeekdayRule): string {
  if (rule.kind === "every") return `${WEEKDAYS[day]}`;
  if (rule.kind === "modulo") return `${WEEKDAYS[day]} every ${rule.modulus} weeks`;
  return `the ${rule.nth > 0 ? ORDINALS[rule.nth] : fromEnd(-rule.nth)} ${WEEKDAYS[day]} of the month`;
}

function describeWeekdays(rules: ReadonlyMap<number, WeekdayRule>): string {
  const named = [1, 2, 3, 4, 5, 6, 0].flatMap((day) => {
    const rule = rules.get(day);
    return rule ? describeWeekday(day, rule) : [];
  });
  return named.join(", ").replace("Monday, Tuesday, Wednesday, Thursday, Friday", "Monday to Friday");
}

function describeDays(days: readonly number[]): string {
  const plain = days.filter((day) => day > 0);
  const counted = days.filter((day) => day < 0).map((day) => `the ${fromEnd(-day)} day`);
  return `${[...(plain.length > 0 ? [`day ${runsOf(plain)}`] : []), ...counted].join(", ")} of the month`;
}

function describePattern({ minutes, hours, days, months, weekdays, bothDayFields }: CronPattern): string {
  const time = `${standardField(minutes, FIELDS.minute)} ${standardField(hours, FIELDS.hour)}`;
  const words = cronstrue.toString(`${time} * ${standardField(months, FIELDS.month)} *`, { use24HourTimeFormat: true });
  const dates = [days && describeDays(days), weekdays && describeWeekdays(weekdays)].filter(Boolean);
  const on = dates.length > 0 ? `, on ${dates.join(bothDayFields ? " if that is " : " or on ")}` : "";
  return `${words.charAt(0).toLowerCase()}${words.slice(1)}${on}`;
}

const descriptions = new Map<string, string>();

/** "at 04:30, on Monday to Friday" */
export const describeCron = (expression: string): string =>
  descriptions.getOrInsertComputed(expression, () => describePattern(parsePattern(expression)));
