import { UserError } from "../errors.ts";
import { quote } from "../text/words.ts";
import { normalizeCron } from "./cron.ts";
import { type Field, FIELDS } from "./fields.ts";

const SPREAD_FIELDS: readonly (Field | undefined)[] = [
  FIELDS.minute,
  FIELDS.hour,
  undefined,
  undefined,
  FIELDS.weekday,
];

export const usesSpread = (expression: string): boolean => /(^|[\s,])H/.test(expression);

function spreadItem(item: string, field: Field | undefined, seed: number): string {
  if (!item.startsWith("H")) return item;
  if (!field) throw new UserError("H works in the minute, the hour and the weekday only. Write a number here.");
  const match = /^H(?:\((\d\d?)-(\d\d?)\))?(?:\/(\d\d?))?$/.exec(item);
  if (!match) throw new UserError(`${quote(item)} is not a form of H. Write H, H(a-b) or H/n.`);
  const [from, to] = [Number(match[1] ?? field.min), Number(match[2] ?? field.max)];
  const highest = field === FIELDS.weekday ? 7 : field.max;
  if (from > to || to > highest) {
    throw new UserError(
      `${quote(item)} needs an ascending range within ${field.min}-${highest} for the ${field.name}.`,
    );
  }
  const size = to - from + 1;
  if (match[3] === undefined) return String(from + (seed % size));
  const step = Number(match[3]);
  if (step < 1 || step > size) throw new UserError(`${quote(item)} needs a step from 1 to ${size}.`);
  return `${from + (seed % step)}-${to}/${step}`;
}

/**
 * Replaces each `H` with a value fixed by the project and the schedule's name.
 * Changing this hash would move people's schedules and orphan their backfilled ticks.
 */
export function resolveSpread(expression: string, project: string, name: string): string {
  // Loaded on use, since most files have no H.
  const { hash } = process.getBuiltinModule("node:crypto");
  const digest = hash("sha256", `${project.toLowerCase()}\n${name.normalize()}`, "buffer");
  return normalizeCron(expression)
    .split(" ")
    .map((text, index) => {
      const seed = digest.readUInt32BE((index % 8) * 4);
      return text
        .split(",")
        .map((item) => spreadItem(item, SPREAD_FIELDS[index], seed))
        .join(",");
    })
    .join(" ");
}
