import type { Position } from "../errors.ts";
import { Secret } from "./secret.ts";

export const PIPELINE_NAME = "PIPELINE_NAME";

/** Variables are always strings; inputs may be any of these. */
export type Value = string | number | boolean | readonly unknown[];

export const INPUT_LIMIT = "GitLab allows 1024 characters in an input, as JSON. Shorten it.";
export const overflowsInput = (value: Value): boolean => JSON.stringify(value).length > 1024;

type VariableType = "env_var" | "file";

/** Variables and inputs follow the same rules, apart from how they are written to GitLab. */
export type ParameterGroup = "variables" | "inputs";
export const PARAMETER_GROUPS: readonly ParameterGroup[] = ["variables", "inputs"];

export type DeclaredParameter =
  | { source: "file"; value: Value; type: VariableType }
  | { source: "env"; name: string; type: VariableType }
  | { source: "keep" };

/** A value on its way to GitLab. Only one typed in the file is not a secret. */
export interface ParameterValue {
  value: Value | Secret<Value>;
  type: VariableType;
}

export interface LiveParameter extends ParameterValue {
  value: Secret<Value>;
}

/** The fields that the file and GitLab have in common. */
export interface ScheduleSpec {
  description: string;
  cron: string;
  timezone: string;
  ref: string;
  active: boolean;
}

export const SPEC_FIELDS = ["description", "cron", "timezone", "ref", "active"] as const;

export interface DeclaredSchedule extends Omit<ScheduleSpec, "ref" | "active"> {
  name: string;
  /** Undefined for the project's default branch. */
  ref: string | undefined;
  active: boolean | "keep";
  renamedFrom: readonly string[];
  variables: ReadonlyMap<string, DeclaredParameter>;
  inputs: ReadonlyMap<string, DeclaredParameter>;
  /** Keys that the file sets to null. */
  dropped: Readonly<Record<ParameterGroup, ReadonlySet<string>>>;
  dateInput: string | undefined;
  /** Patterns that pick from the file's projects; undefined for all of them. */
  projects: readonly string[] | undefined;
  /** Where the file sets a key, such as `("variables", "PIPELINE_NAME")`, or else where the schedule is declared. */
  locate: (...path: string[]) => Position;
}

export interface User {
  id: number;
  username: string;
}

export interface LiveSchedule extends ScheduleSpec {
  id: number;
  /** Undefined once the account is deleted. */
  owner: (User & { active: boolean }) | undefined;
  /** When GitLab's worker is expected to pick the schedule up, which is not the cron tick. */
  nextRunAt: number | undefined;
  createdAt: number;
  updatedAt: number;
  /** Undefined when the token may not read them. */
  variables: ReadonlyMap<string, LiveParameter> | undefined;
  inputs: ReadonlyMap<string, LiveParameter> | undefined;
}

/** GitLab's REST API stores the input `4` as `"4"` and its web form as `4`, so values are compared as text. */
function valueText(value: Value): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export const revealText = ({ value }: ParameterValue): string =>
  valueText(value instanceof Secret ? value.reveal() : value);

export function liveText(parameters: LiveSchedule[ParameterGroup], key: string): string | undefined {
  const parameter = parameters?.get(key);
  return parameter && revealText(parameter);
}

export const sameValue = (a: ParameterValue, b: ParameterValue): boolean =>
  a.type === b.type && revealText(a) === revealText(b);

/** The value typed in the file; undefined for `env`, `keep` and undeclared keys. */
export function declaredText(parameters: DeclaredSchedule[ParameterGroup], key: string): string | undefined {
  const parameter = parameters.get(key);
  return parameter?.source === "file" ? valueText(parameter.value) : undefined;
}

export interface Project {
  id: number;
  /** As GitLab spells it now, which after a rename is not how it was asked for. */
  path: string;
  /** Undefined for an empty repository, or a token that may not read it. */
  defaultBranch: string | undefined;
  archived: boolean;
}

export interface LiveProject {
  project: Project;
  /** Oldest first. */
  schedules: readonly LiveSchedule[];
}

/** The environment variables that schedules take values from. */
export function environmentNames(schedules: readonly DeclaredSchedule[]): string[] {
  const parameters = schedules.flatMap((schedule) =>
    PARAMETER_GROUPS.flatMap((group) => [...schedule[group].values()]),
  );
  return [...new Set(parameters.flatMap((parameter) => (parameter.source === "env" ? parameter.name : [])))];
}

/** As it would be written in the file, which never holds an `env` or `keep` value. */
export function asWritten(parameter: DeclaredParameter): unknown {
  if (parameter.source === "keep") return { keep: true };
  const type = parameter.type === "file" ? { type: "file" } : undefined;
  if (parameter.source === "env") return { env: parameter.name, ...type };
  return type ? { value: parameter.value, ...type } : parameter.value;
}
