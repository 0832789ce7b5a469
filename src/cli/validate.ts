import { relative, resolve } from "node:path";
import { type Config, picks } from "../config/config.ts";
import { chooseEnvironment } from "../config/load.ts";
import { matchesPath } from "../config/project-paths.ts";
import { scheduleWarnings } from "../config/warnings.ts";
import { FileError, type Finding, isError, tidyFindings } from "../errors.ts";
import type { CheckResult } from "../jobs/check.ts";
import { findingLines } from "../output/findings.ts";
import { plural } from "../text/words.ts";
import { checkoutOf, checkoutRoot, ciPath, hasLocalCi, localDefaultBranch, localProject } from "./checkout.ts";
import type { CommonOptions } from "./program.ts";
import { loadConfigs } from "./select.ts";
import type { Session } from "./session.ts";

interface Verdict extends CheckResult {
  schedules: number;
}

/** The schedules that run this checkout's CI configuration. */
function localSchedules({ schedules, projects }: Config, local: string | undefined, assumed: boolean) {
  if (projects.length === 0 || (local === undefined && assumed)) return schedules;
  const listed = local !== undefined && projects.some((entry) => matchesPath(entry, local));
  return listed ? schedules.filter((schedule) => picks(schedule, local)) : [];
}

async function checkAgainstCi(
  session: Session,
  configs: readonly Config[],
  all: readonly Config[],
): Promise<CheckResult> {
  const path = ciPath(session);
  if (!hasLocalCi(session)) return { findings: [], notes: [`There is no ${path} here, so no jobs were checked.`] };
  const [{ loadCheckoutConfig }, { checkSchedules }] = await Promise.all([
    import("../jobs/load.ts"),
    import("../jobs/check.ts"),
  ]);
  const ci = loadCheckoutConfig(checkoutRoot(session), path);
  const everySchedule = all.flatMap(({ schedules }) => schedules);

  const results = configs.map((config): CheckResult => {
    const local = localProject(session, config);
    const schedules = localSchedules(config, local, !config.listsProjects);
    const others = config.schedules.length - schedules.length;
    const notes =
      others > 0
        ? [
            `The jobs of ${plural(others, "schedule")} in other projects than this checkout were not checked; \`plan\` shows them.`,
          ]
        : [];
    if (!ci || (others > 0 && schedules.length === 0)) return { findings: [], notes };
    const checkout = checkoutOf({ ...config, schedules: everySchedule }, local, localDefaultBranch(session));
    const result = checkSchedules(ci, schedules, checkout, everySchedule);
    return { ...result, notes: [...notes, ...result.notes] };
  });
  return {
    findings: results.flatMap(({ findings }) => findings),
    notes: [...new Set(results.flatMap(({ notes }) => notes))],
  };
}

async function check(session: Session): Promise<Verdict> {
  const verdict: Verdict = { schedules: 0, findings: [], notes: [] };
  try {
    const all = loadConfigs(session);
    const { env } = session.options;
    const configs = env === undefined ? all : [chooseEnvironment(all, env)];
    const schedules = configs.flatMap((config) => config.schedules);
    Object.assign(verdict, { schedules: schedules.length, findings: scheduleWarnings(schedules, session.clock.now()) });
    const { findings, notes } = await checkAgainstCi(session, configs, all);
    return { ...verdict, notes, findings: [...verdict.findings, ...findings] };
  } catch (error) {
    if (error instanceof FileError) return { ...verdict, findings: [...verdict.findings, ...error.findings] };
    throw error;
  }
}

/** The schedules file is named from the working directory, and CI files from the root. */
function repositoryPath(session: Session, file: string): string {
  const fromHere = file === session.options.config || /(^|\/)schedules\.ya?ml$/.test(file);
  return fromHere ? relative(checkoutRoot(session), resolve(session.cwd, file)) : file;
}

export async function run(session: Session, { format, strict }: CommonOptions & { strict?: boolean }): Promise<number> {
  const { terminal } = session;
  const verdict = await check(session);
  const findings: Finding[] = tidyFindings(verdict.findings);
  const errors = findings.filter(isError).length;
  const warnings = findings.length - errors;
  const valid = errors === 0 && !(strict && warnings > 0);

  findingLines(findings).forEach(terminal.info);
  for (const note of verdict.notes) terminal.info(`Note: ${note}`);
  if (format === "codequality") {
    const { codeQuality } = await import("../output/code-quality.ts");
    terminal.json(codeQuality(findings, (file) => repositoryPath(session, file)));
  } else if (format === "json") {
    terminal.json({
      valid,
      schedules: verdict.schedules,
      findings: findings.map(({ position, ...rest }) => ({ ...rest, ...position })),
      notes: verdict.notes,
    });
  } else if (valid)
    terminal.result(
      `Valid: ${plural(verdict.schedules, "schedule")}${warnings > 0 ? `, ${plural(warnings, "warning")}` : ""}.`,
    );
  else terminal.info(`Not valid: ${plural(errors, "error")}, ${plural(warnings, "warning")}.`);
  return valid ? 0 : 1;
}
