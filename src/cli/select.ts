import { type Config, inProject, picks, picksNothing } from "../config/config.ts";
import { findConfigFile } from "../config/find.ts";
import { chooseEnvironment, parseConfigs } from "../config/load.ts";
import { isProjectId, matchesPath, mayOverlap, pathMistake } from "../config/project-paths.ts";
import { FileError, UserError } from "../errors.ts";
import type { DeclaredSchedule } from "../schedule/schedule.ts";
import type { Selection } from "../sync/targets.ts";
import { didYouMean } from "../text/suggest.ts";
import { listSome, quote } from "../text/words.ts";
import type { Session } from "./session.ts";

/* From the command line and the file to the projects and schedules that a command is about. */

export function loadConfigs({ cwd, options }: Session): Config[] {
  const { text, name } = findConfigFile(cwd, options.config);
  return parseConfigs(text, name);
}

export const loadConfig = (session: Session): Config => chooseEnvironment(loadConfigs(session), session.options.env);

export function checkedProject(path: string): string {
  const mistake = pathMistake(path, { patterns: false });
  if (mistake) throw new UserError(mistake);
  return path;
}

/** Has no entries if nothing names a project. */
export function knownProjects(session: Session, config: Config): Selection {
  const { project } = session.options;
  if (project === undefined) {
    const fallback = config.projects.length > 0 ? undefined : session.defaultProject();
    return { entries: fallback === undefined ? config.projects : [fallback], partial: false };
  }
  checkedProject(project);
  if (config.listsProjects && !config.projects.some((entry) => matchesPath(entry, project))) {
    throw new UserError(
      `${project} is not one of this file's projects: ${listSome(config.projects)}.${didYouMean(project, config.projects)}`,
    );
  }
  return { entries: [project], partial: config.listsProjects };
}

const NO_PROJECT = "No project is set. Add `project: group/name` to the file, pass --project, or set GITLAB_PROJECT.";

export function selectProjects(session: Session, config: Config): Selection {
  const selection = knownProjects(session, config);
  if (selection.entries.length === 0) throw new UserError(NO_PROJECT);
  if (config.projects.length === 0) selection.entries.forEach(checkedProject);
  return selection;
}

export interface Placement {
  /** A path, a group pattern that only GitLab can expand, or undefined if nothing names a project. */
  project: string | undefined;
  schedule: DeclaredSchedule;
}

/** Each schedule in each of its projects, as far as that is known without GitLab. */
export function placements(session: Session, config: Config): Placement[] {
  const { entries, partial } = knownProjects(session, config);
  if (entries.length === 0) return config.schedules.map((schedule) => ({ project: undefined, schedule }));
  const unplaced = partial || entries.some(isProjectId) ? [] : picksNothing(config.schedules, entries, mayOverlap);
  if (unplaced.length > 0) throw new FileError(unplaced);
  return entries.flatMap((project) =>
    config.schedules
      .filter((schedule) => picks(schedule, project, mayOverlap))
      .map((schedule) => ({ project, schedule: inProject(schedule, project) })),
  );
}

export function scheduleNamed({ schedules }: Config, name: string): DeclaredSchedule {
  const found = schedules.find((schedule) => schedule.name.normalize() === name.normalize());
  if (found) return found;
  const names = schedules.map((schedule) => schedule.name);
  throw new UserError(
    `There is no schedule ${quote(name)}.${didYouMean(name, names) || ` The file has: ${listSome(names) || "none"}.`}`,
  );
}

export const inSeveralProjects = (name: string, projects: readonly string[]): UserError =>
  new UserError(`${quote(name)} is in several projects: ${listSome(projects)}. Choose one with --project.`);
