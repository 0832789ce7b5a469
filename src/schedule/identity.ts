import { type LiveSchedule, liveText } from "./schedule.ts";

export const ID_VARIABLE = "SCHEDSYNC_ID";

/** Which schedules a file owns, and how it marks them. */
export interface FileIdentity {
  scope: string | undefined;
  environment: string | undefined;
  marker: "variable" | "description";
}

export interface Mark {
  id: string;
  scope: string | undefined;
  name: string;
  environment: string | undefined;
  /** `apply` is building the schedule, or has it paused. */
  updating: boolean;
}

const SUFFIX = / \[schedsync:([^[\]]+?)( updating)?\]\s*$/;

export function scheduleId({ scope, environment }: FileIdentity, name: string): string {
  return `${scope ? `${scope}/` : ""}${name}${environment ? `@${environment}` : ""}`.normalize();
}

/** The description as GitLab stores it once `apply` has finished. */
export function markedDescription(file: FileIdentity, name: string, description: string): string {
  return file.marker === "description" ? `${description} [schedsync:${scheduleId(file, name)}]` : description;
}

export const updatingDescription = (id: string, description: string): string =>
  `${description} [schedsync:${id} updating]`;

export const withoutMark = (description: string): string => description.replace(SUFFIX, "");

export const hasDescriptionMark = (description: string): boolean => SUFFIX.test(description);

/** The lasting mark of `marker: description`, as against the one that any schedule has while it is updated. */
export const hasLastingMark = (description: string): boolean =>
  hasDescriptionMark(description) && !readMark({ description, variables: undefined })?.updating;

/** Both marks are always recognised, and the suffix wins. */
export function readMark(schedule: Pick<LiveSchedule, "description" | "variables">): Mark | undefined {
  const suffix = SUFFIX.exec(schedule.description);
  const id = (suffix?.[1] ?? liveText(schedule.variables, ID_VARIABLE))?.trim().normalize();
  if (!id) return undefined;
  const [, scope, name = id, environment] = /^(?:([^/@]+)\/)?([^/@]+)(?:@([^/@]+))?$/.exec(id) ?? [];
  return { id, scope, name, environment, updating: suffix?.[2] !== undefined };
}

export const belongsTo = (file: FileIdentity, mark: Mark | undefined): mark is Mark =>
  mark !== undefined && scheduleId(file, mark.name) === mark.id;
