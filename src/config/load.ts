import { FileError, UserError } from "../errors.ts";
import { didYouMean } from "../text/suggest.ts";
import { quote } from "../text/words.ts";
import type { YamlPath } from "../yaml/node.ts";
import { checkDeclared, nameMistake } from "./check.ts";
import { type Config, picks, picksNothing, repeatedDescriptions } from "./config.ts";
import { expandSchedules } from "./expand.ts";
import type { Findings } from "./findings.ts";
import { readTemplates } from "./layers.ts";
import { MAX_SCHEDULES, tooManySchedules } from "./limits.ts";
import { isPattern, isProjectId, mayOverlap, pathMistake } from "./project-paths.ts";
import { listOf, type WrittenFile } from "./schema.ts";
import { readWritten } from "./written.ts";

type Targets = Pick<Config, "projects" | "listsProjects">;
type Section = Pick<WrittenFile, "project" | "projects"> | null | undefined;

function readTargets(section: Section, base: YamlPath, scoped: boolean, findings: Findings): Targets | undefined {
  const written = section?.projects ?? section?.project;
  if (written === undefined) return undefined;
  const listsProjects = section?.projects !== undefined;
  const path = [...base, listsProjects ? "projects" : "project"];
  const projects = listOf(written);
  if (listsProjects && section?.project !== undefined) findings.atKey(path, "Use `project` or `projects`, not both.");
  if (projects.length === 0) findings.atKey(path, "This list is empty. Name a project, or remove the key.");
  if (listsProjects && !scoped) {
    findings.atKey(
      path,
      "`projects` needs a top-level `scope`, so that this file cannot delete those projects' own schedules. Add one, such as `scope: data-team`.",
    );
  }
  const valid = projects.filter((project, index) => {
    const mistake = pathMistake(project, { patterns: listsProjects });
    if (mistake) findings.atValue([...path, index], mistake);
    return !mistake;
  });
  return { projects: valid, listsProjects };
}

/** The checks across projects that need no GitLab. The rest wait until groups are listed. */
function checkProjects({ schedules, projects }: Config, findings: Findings): void {
  const named = projects.filter((project) => !isPattern(project));
  const picky = schedules.filter((schedule) => schedule.projects);
  const total = (schedules.length - picky.length) * named.length;
  if (total > MAX_SCHEDULES) return findings.atKey(["projects"], tooManySchedules(total));
  const groups =
    picky.length > 0 && projects.length > 0
      ? projects.map((project) => schedules.filter((schedule) => picks(schedule, project)))
      : [schedules.filter((schedule) => !schedule.projects)];
  const placed = groups.reduce((sum, group) => sum + group.length, 0);
  if (placed > MAX_SCHEDULES) return findings.atKey(["projects"], tooManySchedules(placed));
  const known = projects.length > 0 && !projects.some(isProjectId);
  const found = [...groups.flatMap(repeatedDescriptions), ...(known ? picksNothing(picky, projects, mayOverlap) : [])];
  for (const finding of found) findings.add(finding);
}

/** One config for each environment, or a single one for a file that has none. Throws all the file's errors at once. */
export function parseConfigs(text: string, name: string): Config[] {
  const { written, findings } = readWritten(text, name);
  const checkName = (value: string, path: YamlPath) => {
    const mistake = nameMistake(value);
    if (mistake) findings.atKey(path, mistake);
  };
  const scope = written.scope?.toString();
  const runAs = written.run_as?.toString().replace(/^@/, "");
  const environments = Object.keys(written.environments ?? {});
  if (scope !== undefined) checkName(scope, ["scope"]);
  for (const environment of environments) checkName(environment, ["environments", environment]);
  if (runAs !== undefined && !/^[\w.-]+$/.test(runAs))
    findings.atValue(["run_as"], "`run_as` takes a GitLab username, such as schedsync-bot.");

  const scoped = scope !== undefined || findings.isBroken(["scope"]);
  const topTargets = readTargets(written, [], scoped, findings) ?? { projects: [], listsProjects: false };
  const templates = readTemplates(written, findings);
  let total = 0;
  const configs = (environments.length > 0 ? environments : [undefined]).map((environment): Config => {
    const file = { scope, environment, marker: written.marker ?? "variable" };
    const own =
      environment && readTargets(written.environments?.[environment], ["environments", environment], scoped, findings);
    const config = {
      ...file,
      ...(own || topTargets),
      runAs,
      environments,
      schedules: expandSchedules(written, file, templates, findings),
    };
    total += config.schedules.length;
    if (total > MAX_SCHEDULES) {
      findings.atKey(["environments"], tooManySchedules(total));
      throw new FileError(findings.all);
    }
    checkDeclared(config.schedules, file, findings);
    checkProjects(config, findings);
    return config;
  });
  if (findings.all.length > 0) throw new FileError(findings.all);
  return configs;
}

export function chooseEnvironment(configs: readonly Config[], environment: string | undefined): Config {
  const chosen = configs.find((config) => config.environment?.normalize() === environment?.normalize());
  if (chosen) return chosen;
  const known = configs[0]?.environments ?? [];
  if (environment === undefined)
    throw new UserError(`This file has environments. Choose one with --env: ${known.join(", ")}.`);
  if (known.length === 0) throw new UserError("This file has no `environments`. Leave out --env.");
  throw new UserError(
    `There is no environment ${quote(environment)}.${didYouMean(environment, known)} The file has: ${known.join(", ")}.`,
  );
}
