import { isDeepStrictEqual } from "node:util";
import { type DeclaredParameter, type ParameterGroup, PIPELINE_NAME } from "../schedule/schedule.ts";
import type { Entry, Settings } from "./draft.ts";

export type Defaults = Omit<Settings, "description" | "cron">;

/** What a schedule has when the file says nothing. */
export const BUILT_IN: Defaults = {
  timezone: "UTC",
  ref: undefined,
  active: true,
  variables: new Map(),
  inputs: new Map(),
};

const majority = <T>(values: readonly T[]): T | undefined =>
  Map.groupBy(values, (value) => value)
    .entries()
    .find(([, alike]) => alike.length * 2 > values.length)?.[0];

/** A default `keep` would hold every new schedule inactive, and a default `PIPELINE_NAME` would run the wrong jobs. */
function common(entries: readonly Entry[], group: ParameterGroup): Map<string, DeclaredParameter> {
  return new Map(
    [...(entries[0]?.[group] ?? [])].filter(
      ([key, parameter]) =>
        key !== PIPELINE_NAME &&
        parameter.source !== "keep" &&
        entries.every((entry) => isDeepStrictEqual(entry[group].get(key), parameter)),
    ),
  );
}

export function sharedSettings(entries: readonly Entry[]): Defaults {
  if (entries.length < 2) return BUILT_IN;
  const refs = entries.map(({ ref }) => ref);
  return {
    timezone: majority(entries.map(({ timezone }) => timezone)) ?? BUILT_IN.timezone,
    // A schedule cannot go back from a default ref to its project's default branch.
    ref: refs.includes(undefined) ? undefined : majority(refs),
    active: entries.some(({ active }) => active),
    variables: common(entries, "variables"),
    inputs: common(entries, "inputs"),
  };
}
