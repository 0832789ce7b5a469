import { type Config, picksNothing, repeatedDescriptions, schedulesFor } from "../config/config.ts";
import { MAX_SCHEDULES, tooManySchedules } from "../config/limits.ts";
import { groupOf, isPattern, matchesPath } from "../config/project-paths.ts";
import { FileError, UserError } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { failureOf } from "../gitlab/error.ts";
import { listGroupProjects } from "../gitlab/projects.ts";
import { readLive } from "../gitlab/read.ts";
import type { DeclaredSchedule, LiveProject, User } from "../schedule/schedule.ts";

/** The projects that a command works on. */
export interface Selection {
  /** Paths and group patterns. */
  entries: readonly string[];
  /** Narrowed by `--project`, so a schedule may well be in none of them. */
  partial: boolean;
}

export interface Target extends LiveProject {
  declared: readonly DeclaredSchedule[];
}

export interface Targets {
  caller: User;
  targets: Target[];
  failures: { path: string; error: UserError }[];
}

async function expand(gitlab: GitLab, entry: string): Promise<string[]> {
  if (!isPattern(entry)) return [entry];
  const { group, subgroups } = groupOf(entry);
  const listed = await gitlab.once(`group ${group} ${subgroups}`, () => listGroupProjects(gitlab, group, subgroups));
  const paths = listed.filter((path) => matchesPath(entry, path)).sort();
  if (paths.length > 0) return paths;
  throw new UserError(
    `No project matches ${entry}. Check the pattern (** includes subgroups), and that the token's user is a member.`,
  );
}

/** Lists groups and reads every project once, however many entries name it. */
export async function readProjects(gitlab: GitLab, entries: readonly string[]) {
  const failures: Targets["failures"] = [];
  const expanded = await Promise.all(
    entries.map((entry) =>
      expand(gitlab, entry).catch((error: unknown) => {
        if (!(error instanceof UserError) || failureOf(error).status === 401) throw error;
        failures.push({ path: entry, error });
        return [];
      }),
    ),
  );
  const paths = [...new Map(expanded.flat().map((path) => [path.toLowerCase(), path])).values()];
  const { caller, projects: read } = await readLive(gitlab, paths);
  const projects = new Map<number, LiveProject & { askedAs: string }>();
  for (const [path, live] of read) {
    if (live instanceof UserError) failures.push({ path, error: live });
    else projects.getOrInsert(live.project.id, { ...live, askedAs: path });
  }
  return { caller, projects: [...projects.values()], failures };
}

/** Each selected project with its live schedules and those that the file declares for it. */
export async function readTargets(gitlab: GitLab, config: Config, { entries, partial }: Selection): Promise<Targets> {
  const { caller, projects, failures } = await readProjects(gitlab, entries);
  let total = 0;
  const targets = projects.map(({ askedAs, ...live }): Target => {
    // After a rename the file still picks by the old path; going by the new one would delete its schedules.
    const declared = schedulesFor(config, askedAs.includes("/") ? askedAs : live.project.path);
    total += declared.length;
    if (total > MAX_SCHEDULES) throw new UserError(tooManySchedules(total));
    return { ...live, declared };
  });

  const paths = projects.flatMap(({ askedAs, project }) => [askedAs, project.path]);
  const findings = [
    ...targets.flatMap(({ declared }) => repeatedDescriptions(declared)),
    ...(partial || failures.length > 0 ? [] : picksNothing(config.schedules, paths)),
  ];
  if (findings.length > 0) throw new FileError(findings);
  return { caller, targets, failures };
}
