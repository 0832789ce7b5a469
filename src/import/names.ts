import { nameMistake } from "../config/check.ts";
import { declaredText, PIPELINE_NAME } from "../schedule/schedule.ts";
import type { Settings } from "./draft.ts";

/** Short enough that a scope, a name and two suffixes fit in an id. */
const MAX_LENGTH = 64;

/** A valid name made of any text, or the empty string. */
export const slug = (text: string): string =>
  (
    text
      .toLowerCase()
      .normalize()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []
  )
    .join("_")
    .slice(0, MAX_LENGTH)
    .replace(/[_\p{Cs}]+$/u, "");

export const isName = (text: string): boolean => text !== "__proto__" && !nameMistake(text);

/** `PIPELINE_NAME` where it can be a name, since the file then need not repeat it. */
export function suggestName({ description, variables }: Settings): string {
  const pipeline = declaredText(variables, PIPELINE_NAME) ?? "";
  return isName(pipeline) && pipeline.length <= MAX_LENGTH ? pipeline : slug(description) || "schedule";
}

/** Hands out each name once: the first candidate that is free, or else the first with a number. */
export function createNamer(reserved: Iterable<string> = []): (wanted: string, ...others: string[]) => string {
  const taken = new Set(reserved);
  const counts = new Map<string, number>();
  return (wanted, ...others) => {
    let name = [wanted, ...others].find((candidate) => !taken.has(candidate.normalize())) ?? wanted;
    while (taken.has(name.normalize())) {
      const count = (counts.get(wanted) ?? 1) + 1;
      counts.set(wanted, count);
      name = `${wanted}_${count}`;
    }
    taken.add(name.normalize());
    return name;
  };
}
