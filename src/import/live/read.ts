import { groupOf, isPattern, isProjectId, pathMistake } from "../../config/project-paths.ts";
import { UserError } from "../../errors.ts";
import type { GitLab } from "../../gitlab/client.ts";
import { failureOf } from "../../gitlab/error.ts";
import type { LiveProject } from "../../schedule/schedule.ts";
import { readProjects, type Targets } from "../../sync/targets.ts";
import { listSome, quote } from "../../text/words.ts";

export interface Source {
  /** The project's path, or the pattern for a group. */
  entry: string;
  group: string | undefined;
  projects: LiveProject[];
  failures: Targets["failures"];
}

export function groupPattern(group: string): string {
  const path = group.replace(/\/+$/, "");
  if (isProjectId(path)) throw new UserError(`Give the group's path, such as data/services, and not its id ${path}.`);
  return isPattern(path) ? path : `${path}/**`;
}

/** A path with no slash can only be a group's. */
export function checkedEntry(path: string): string {
  const entry = path.includes("/") || isProjectId(path) ? path : groupPattern(path);
  const mistake = pathMistake(entry, { patterns: true });
  if (mistake) throw new UserError(mistake);
  return entry;
}

async function readEntry(gitlab: GitLab, entry: string): Promise<Source> {
  const { projects, failures } = await readProjects(gitlab, [entry]);
  const [failure] = failures;
  const group = isPattern(entry) ? groupOf(entry).group : undefined;
  if (projects.length > 0 || !failure) return { entry, group, projects, failures };
  if (!group && !isProjectId(entry) && failureOf(failure.error).status === 404) {
    const asGroup = await readProjects(gitlab, [groupPattern(entry)]);
    if (asGroup.projects.length > 0) return { entry: groupPattern(entry), group: entry, ...asGroup };
  }
  throw new UserError(`Cannot import ${quote(failure.path)}. ${failure.error.message}`);
}

/** A project, or the projects of a group, with every variable in view. */
export async function readSource(gitlab: GitLab, entry: string): Promise<Source> {
  const source = await readEntry(gitlab, entry);
  const unreadable = source.projects.filter(({ schedules }) => schedules.some(({ variables }) => !variables));
  if (unreadable.length === 0) return source;
  throw new UserError(
    `This token cannot read the variables of schedules in ${listSome(unreadable.map(({ project }) => project.path))}, and a file without them would drop them. Use a Maintainer's token; the \`read_api\` scope is enough.`,
  );
}
