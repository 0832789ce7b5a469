import { refMistake, variableKeyMistake } from "../config/check.ts";
import { parseCron } from "../cron/cron.ts";
import { UserError } from "../errors.ts";
import { type FileIdentity, hasDescriptionMark } from "../schedule/identity.ts";
import type { DeclaredParameter, DeclaredSchedule, Value } from "../schedule/schedule.ts";

export type Settings = Pick<DeclaredSchedule, "description" | "cron" | "timezone" | "ref" | "variables" | "inputs"> & {
  active: boolean;
};

/** One schedule as its source has it. Without a `PIPELINE_NAME` among its variables, it has none. */
export interface Draft extends Settings {
  /** A path or a group pattern, if the source has one. */
  project: string | undefined;
  /** The name in its mark. */
  markedAs?: string;
}

/** A key of `schedules`. */
export interface Entry extends Settings {
  name: string;
  /** Undefined for all of the file's projects. */
  projects?: readonly string[];
  comment?: string;
}

/** What a source gives: a file, and what its user must be told. */
export interface Imported extends Partial<FileIdentity> {
  /** A list is written as `projects`. */
  target: string | readonly string[] | undefined;
  schedules: readonly Entry[];
  templates?: readonly Entry[];
  /** What the file lacks, each with the way out. These go into the file as well. */
  leftOut: readonly string[];
  notes: readonly string[];
  /** CI jobs, as YAML. */
  jobs?: string;
  /** Some project could not be read. */
  incomplete?: boolean;
}

export const KEEP: DeclaredParameter = { source: "keep" };

export const literal = (value: Value): DeclaredParameter => ({ source: "file", value, type: "env_var" });

/** Equal for settings that one entry can stand for. */
export const fingerprint = ({ description, cron, timezone, ref, active, variables, inputs }: Settings): string =>
  JSON.stringify([
    [description, cron, timezone, ref, active],
    ...[variables, inputs].map((group) => [...group].sort(([a], [b]) => (a < b ? -1 : 1))),
  ]);

/** The message of the refusal that `check` throws, if it throws one. */
export function refusalOf(check: () => unknown): string | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

const reservedKey = (key: string) =>
  key === "__proto__" ? '"__proto__" cannot be a key in the file. Rename it.' : undefined;

export const keyMistake = (key: string): string | undefined => reservedKey(key) ?? variableKeyMistake(key);

/** Why a file could not declare these settings. */
export function settingsMistake({ description, cron, timezone, ref, variables, inputs }: Settings): string | undefined {
  if (description.trim() === "" || hasDescriptionMark(description))
    return "Its description is blank or ends in a stray [schedsync:…]. Give it another.";
  return (
    refusalOf(() => parseCron(cron, timezone)) ??
    (ref === undefined ? undefined : refMistake(ref)) ??
    variables.keys().map(keyMistake).find(Boolean) ??
    inputs.keys().map(reservedKey).find(Boolean)
  );
}
