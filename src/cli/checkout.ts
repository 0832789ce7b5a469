import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Config } from "../config/config.ts";
import { repositoryRoot } from "../config/find.ts";
import { isPattern, isProjectId, samePath } from "../config/project-paths.ts";
import type { Checkout } from "../jobs/pipeline.ts";
import { knownProjects } from "./select.ts";
import type { Session } from "./session.ts";

/* What the working copy says about a project's CI. */

export const ciPath = ({ env }: Session): string => env("CI_CONFIG_PATH") ?? ".gitlab-ci.yml";

/** The root of the repository that holds the schedules file. */
export function checkoutRoot({ cwd, options }: Session): string {
  const directory = options.config === undefined ? cwd : dirname(resolve(cwd, options.config));
  const root = repositoryRoot(basename(directory) === ".gitlab" ? dirname(directory) : directory);
  return root.startsWith(cwd) && ![".git", ".gitlab-ci.yml"].some((name) => existsSync(join(root, name))) ? cwd : root;
}

export const hasLocalCi = (session: Session): boolean => existsSync(resolve(checkoutRoot(session), ciPath(session)));

/** The project whose CI configuration is the one here. With no remote to say, it is the file's only project. */
export function localProject(session: Session, config: Config): string | undefined {
  const known = session.checkoutProject() ?? session.origin?.path;
  const entries = config.projects.length > 1 ? config.projects : knownProjects(session, config).entries;
  return (
    known ?? (entries.length === 1 ? entries.find((entry) => !isPattern(entry) && !isProjectId(entry)) : undefined)
  );
}

export function isLocalProject(session: Session, config: Config, path: string): boolean {
  const local = localProject(session, config);
  return local === undefined ? !config.listsProjects : samePath(local, path);
}

export const localDefaultBranch = (session: Session): string | undefined =>
  session.env("CI_DEFAULT_BRANCH") ?? session.originHead;

export function checkoutOf(config: Config, project: string | undefined, defaultBranch: string | undefined): Checkout {
  const scheduleVariables = new Set(config.schedules.flatMap(({ variables }) => [...variables.keys()]));
  return { file: config, project, defaultBranch, scheduleVariables };
}
