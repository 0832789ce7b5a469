import type { JobChanges } from "../jobs/compare.ts";
import type { FileIdentity } from "../schedule/identity.ts";
import type {
  DeclaredParameter,
  DeclaredSchedule,
  LiveParameter,
  LiveSchedule,
  ParameterGroup,
  ParameterValue,
  Project,
  ScheduleSpec,
  User,
} from "../schedule/schedule.ts";
import type { Secret } from "../schedule/secret.ts";

/** What a plan depends on, besides the declared and the live schedules. */
export interface PlanContext {
  file: FileIdentity & { environments: readonly string[]; runAs: string | undefined };
  caller: User;
  /** The value of an environment variable that the file names. */
  secret: (name: string) => Secret | undefined;
  adopt: boolean;
  allowMassDelete: boolean;
}

export interface ParameterChange {
  group: ParameterGroup;
  key: string;
  before: LiveParameter | undefined;
  /** Undefined for a removal. */
  declared: DeclaredParameter | undefined;
  /** Undefined for a removal, and for an `env` value that is not set. */
  after: ParameterValue | undefined;
}

interface Write {
  name: string;
  id: string;
  declared: DeclaredSchedule;
  /** As GitLab will hold it, with any mark in the description. */
  target: ScheduleSpec;
  parameters: readonly ParameterChange[];
  jobs?: JobChanges;
}

export interface Create extends Write {
  action: "create";
}

export interface Update extends Write {
  action: "update";
  live: LiveSchedule;
  /** How the live schedule was recognised. */
  via: "id" | "rename" | "adoption" | "description";
  fields: readonly (keyof ScheduleSpec)[];
  takesOwnership: boolean;
}

export interface Delete {
  action: "delete";
  name: string;
  live: LiveSchedule;
  /** A younger copy of a schedule that stays. */
  duplicate: boolean;
}

export type Change = Create | Update | Delete;

export interface Issue {
  /** An error fails `plan` and `apply`, a blocker only `apply`. */
  level: "error" | "blocker" | "note";
  message: string;
}

export interface Unchanged {
  declared: DeclaredSchedule;
  live: LiveSchedule;
}

export interface ProjectPlan {
  path: string;
  /** Undefined if it could not be read, which `issues` then explains. */
  project: Project | undefined;
  changes: readonly Change[];
  unchanged: readonly Unchanged[];
  unmanaged: readonly LiveSchedule[];
  issues: readonly Issue[];
}

export type Plan = readonly ProjectPlan[];

export const failedPlan = (path: string, message: string): ProjectPlan => ({
  path,
  project: undefined,
  changes: [],
  unchanged: [],
  unmanaged: [],
  issues: [{ level: "error", message }],
});

export const failsPlan = ({ level }: Issue): boolean => level === "error";

export const failsApply = ({ level }: Issue): boolean => level !== "note";

export const hasErrors = ({ issues }: ProjectPlan): boolean => issues.some(failsPlan);

export const isRefused = ({ issues }: ProjectPlan): boolean => issues.some(failsApply);

export function summarize(plan: Plan): Record<Change["action"] | "unchanged" | "unmanaged", number> {
  const summary = { create: 0, update: 0, delete: 0, unchanged: 0, unmanaged: 0 };
  for (const { changes, unchanged, unmanaged } of plan) {
    for (const { action } of changes) summary[action]++;
    summary.unchanged += unchanged.length;
    summary.unmanaged += unmanaged.length;
  }
  return summary;
}
