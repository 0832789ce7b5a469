import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DAY, HOUR } from "../cron/time.ts";
import { messageOf, UserError } from "../errors.ts";
import type { Health } from "../health/survey.ts";
import { declaredPipeline } from "../jobs/pipeline.ts";
import { type Selection, selectJobs } from "../jobs/select.ts";
import type { CiSource } from "../jobs/source.ts";
import { reportPage } from "../output/report/page.ts";
import { reportView } from "../output/report/view.ts";
import { plural } from "../text/words.ts";
import { ciSource } from "./ci-source.ts";
import type { CommonOptions } from "./program.ts";
import type { Session } from "./session.ts";
import { survey } from "./survey.ts";

interface ReportOptions extends CommonOptions {
  output?: string;
  days: number;
}

async function jobsOf(source: CiSource, { project, subject }: Health): Promise<Selection | undefined> {
  if (!subject) return undefined;
  const ci = await source(project, subject.declared.ref);
  const selection = ci && selectJobs(ci.config, declaredPipeline(subject.declared, ci.checkout));
  // Its jobs may be in an include that GitLab's merged configuration leaves out.
  return ci?.config.merged && selection?.jobs.every(({ verdict }) => verdict === "skipped") ? undefined : selection;
}

function save({ cwd, terminal }: Session, output: string, page: string): void {
  const path = resolve(cwd, output);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isFile() && existing.size > 0 && !/\.html?$/i.test(path))
    throw new UserError(`${output} exists and is not an .html file, so it is left as it is. Choose another --output.`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${terminal.redact(page)}\n`);
  } catch (error) {
    throw new UserError(`Cannot write ${output} (${messageOf(error).split(",")[0]}). Choose another --output.`);
  }
}

export async function run(session: Session, { output, days, format, env }: ReportOptions): Promise<number> {
  const { terminal } = session;
  if (format === "json" && output === undefined)
    throw new UserError("With --format json, standard output holds the result. Pass --output FILE for the page.");

  // One of the days may have 25 hours.
  const surveyed = await survey(session, days + HOUR / DAY);
  const { gitlab, config, failures } = surveyed;
  const source = ciSource(session, config, gitlab);
  const schedules = await Promise.all(
    surveyed.schedules.map(async (health) => ({ ...health, jobs: await jobsOf(source, health) })),
  );
  const view = reportView({ ...surveyed, schedules, environment: env }, days);
  const page = reportPage(view);

  if (output === undefined) terminal.result(page);
  else {
    save(session, output, page);
    const { problems } = view;
    if (format === "json") terminal.json({ output, days, schedules: schedules.length, problems, errors: failures });
    else terminal.info(`Wrote ${output}: ${plural(schedules.length, "schedule")}, ${plural(problems, "problem")}.`);
  }
  return failures.length > 0 ? 1 : 0;
}
