import { resolveSpread, usesSpread } from "../cron/spread.ts";
import type { Finding } from "../errors.ts";
import type { FileIdentity } from "../schedule/identity.ts";
import type { DeclaredSchedule } from "../schedule/schedule.ts";
import { quote } from "../text/words.ts";
import { isPattern, isProjectId, matchesPath } from "./project-paths.ts";

/** The file, resolved for one environment. */
export interface Config extends FileIdentity {
  runAs: string | undefined;
  /** Every environment of the file. */
  environments: readonly string[];
  /** Paths and group patterns; empty when the file leaves the project to the command line or the environment. */
  projects: readonly string[];
  /** Written as `projects`, so that `--project` selects from them and does not replace them. */
  listsProjects: boolean;
  schedules: readonly DeclaredSchedule[];
}

export const picks = ({ projects }: DeclaredSchedule, project: string, matches = matchesPath): boolean =>
  projects?.some((pattern) => matches(pattern, project)) ?? true;

/** With `H` resolved, if `project` is one project's path. */
export function inProject(schedule: DeclaredSchedule, project: string | undefined): DeclaredSchedule {
  if (!usesSpread(schedule.cron) || project === undefined || isPattern(project) || isProjectId(project))
    return schedule;
  return { ...schedule, cron: resolveSpread(schedule.cron, project, schedule.name) };
}

export const schedulesFor = (config: Config, project: string): DeclaredSchedule[] =>
  config.schedules.filter((schedule) => picks(schedule, project)).map((schedule) => inProject(schedule, project));

const error = (schedule: DeclaredSchedule, key: string, message: string): Finding => ({
  severity: "error",
  code: "config",
  message,
  position: schedule.locate(key),
});

/** Descriptions tell schedules apart for CI rules, and for tokens that cannot read variables. */
export function repeatedDescriptions(schedules: readonly DeclaredSchedule[]): Finding[] {
  const seen = new Map<string, DeclaredSchedule>();
  return schedules.flatMap((schedule) => {
    const { name } = seen.getOrInsert(schedule.description, schedule);
    if (name === schedule.name) return [];
    return error(
      schedule,
      "description",
      `${quote(schedule.name)} has the same description as ${quote(name)}. Descriptions must be unique in a project.`,
    );
  });
}

export function picksNothing(
  schedules: readonly DeclaredSchedule[],
  projects: readonly string[],
  matches = matchesPath,
): Finding[] {
  return schedules
    .filter((schedule) => schedule.projects && !projects.some((project) => picks(schedule, project, matches)))
    .map((schedule) =>
      error(
        schedule,
        "projects",
        `The \`projects\` of ${quote(schedule.name)} picks none of the file's projects. Correct it, or limit the schedule with \`environments\`.`,
      ),
    );
}
