import { decide, type Decision } from "../backfill/choose.ts";
import { coveredUnderFormerIds, ranMeanwhile } from "../backfill/doubts.ts";
import { checkJobs } from "../backfill/jobs.ts";
import { createRequests, readExtraVariables } from "../backfill/request.ts";
import { runBackfill } from "../backfill/runner.ts";
import { usesModulo } from "../cron/cron.ts";
import { parseInstant } from "../cron/instants.ts";
import { UserError } from "../errors.ts";
import { inputsRefusal } from "../gitlab/account.ts";
import { namePipeline } from "../gitlab/pipelines.ts";
import { backfillJson, doubtLines, previewLines, resultLines } from "../output/backfill.ts";
import { printable } from "../output/escape.ts";
import { showProgress } from "../output/progress.ts";
import { recordTicks } from "../runs/credit.ts";
import { chooseRange } from "../runs/range.ts";
import { readRuns, unidentified } from "../runs/read.ts";
import { backfillName, readBackfillName, type Run } from "../runs/run.ts";
import { isInProgress } from "../schedule/pipeline.ts";
import { plural } from "../text/words.ts";
import { type BackfillOptions, resumeCommand } from "./backfill-options.ts";
import { ciSource } from "./ci-source.ts";
import type { Session } from "./session.ts";
import { type Opened, openSubject, refuseArchived } from "./subject.ts";

/** GitLab.com allows 25 a minute, and drops a real scheduled run that meets the limit. */
const GITLAB_COM_RATE = 20;

/** Finishes the work of a backfill that was killed between starting a pipeline and naming it. Its variables serve if this fails. */
async function nameUnnamed({ gitlab, project, subject }: Opened, runs: readonly Run[]): Promise<void> {
  const unnamed = runs.filter(({ backfill, pipeline }) => backfill && !readBackfillName(pipeline.name));
  await Promise.allSettled(
    unnamed.map(({ pipeline, time }) => namePipeline(gitlab, project, pipeline.id, backfillName(subject.id, time))),
  );
}

export async function run(session: Session, options: BackfillOptions, [name = ""]: string[]): Promise<number> {
  const { terminal, clock } = session;
  const json = options.format === "json";
  const show = (lines: string[]) =>
    json ? lines.forEach(terminal.info) : terminal.result(lines.map(printable).join("\n"));
  const extra = readExtraVariables(options.var ?? []);
  const opened = await openSubject(session, name);
  const { gitlab, config, project } = opened;
  const subject = { ...opened.subject, inputsOnly: opened.subject.inputsOnly && extra.size === 0 };
  const { cron } = subject;

  const range = chooseRange(
    cron,
    options,
    { most: options.maxRuns, remedy: "Narrow the range, or raise --max-runs." },
    clock.now(),
  );
  const staleBefore =
    options.staleBefore === undefined ? undefined : parseInstant("--stale-before", options.staleBefore, cron.zone);
  const requestFor = createRequests(config, subject, extra, session.secret);
  const now = clock.now();
  const { runs, backfills } = await readRuns(gitlab, project, subject, range.from, range.to);
  const policy = { reprocess: options.reprocess, staleBefore };
  const decisions = recordTicks(subject, range.ticks, runs, now).map((record) => decide(record, policy));
  const missing = decisions.filter(({ action }) => action === "start").map(({ tick }) => tick);
  const earlier = new Set(runs.map(({ pipeline }) => pipeline.id));
  if (options.reverse) decisions.reverse();

  if (!subject.live) terminal.info("Note: this schedule is not applied, so only earlier backfills count as runs.");
  if (usesModulo(cron))
    terminal.info(
      "Warning: GitLab releases disagree on which weeks % picks. Check these ticks against the schedule's real runs.",
    );
  show(previewLines(subject, project, range, decisions));

  const first = decisions.find(({ action }) => action === "start");
  if (first) {
    refuseArchived(project);
    const request = requestFor(first.tick);
    const [ci, oldServer] = await Promise.all([
      ciSource(session, config, gitlab)(project, request.ref),
      request.inputs.size > 0 ? inputsRefusal(gitlab) : undefined,
    ]);
    if (oldServer) throw new UserError(oldServer);
    const { warnings, refusal, autoNamed } = checkJobs(ci, subject, request, extra);
    for (const warning of warnings) terminal.info(`Warning: ${warning}`);
    if (refusal && !options.allowDifferentJobs) throw new UserError(refusal);
    const doubtful = [
      ...unidentified(opened.subject, backfills, autoNamed),
      ...coveredUnderFormerIds(subject, backfills, missing, policy, now),
    ];
    if (doubtful.length > 0 && !options.ignoreUnknown)
      throw new UserError(doubtLines(subject, doubtful).map(printable).join("\n"));
  }
  if (options.dryRun) {
    if (json) terminal.json(backfillJson(decisions));
    return 0;
  }
  const declined = first && (await session.confirm(`Start ${plural(missing.length, "pipeline")}?`, options.yes));
  if (declined) return declined;
  if (first && !options.yes) {
    // The question may have been open for hours.
    const fresh = await readRuns(gitlab, project, subject, range.from, range.to);
    if (ranMeanwhile(subject, missing, earlier, fresh.runs, now)) {
      throw new UserError(
        "Some of these ticks got a run while the question was open, so nothing was started. Run the command again.",
      );
    }
  }

  session.writing = true;
  if (first || options.yes) await nameUnnamed(opened, runs);
  const rate = options.rate ?? (new URL(gitlab.url).hostname === "gitlab.com" ? GITLAB_COM_RATE : undefined);
  const pace = {
    maxActive: options.maxActive,
    rate,
    wait: options.wait,
    dependsOnPast: options.dependsOnPast === true,
  };
  const launch = { gitlab, project, subject, requestFor, earlier };
  const progress = showProgress(terminal, decisions, options.wait);
  const { states, halted } = await runBackfill(launch, decisions, pace, progress, session.stop).finally(progress.close);

  const acted = states.filter(
    ({ action, status }) => action !== "skip" && status !== "planned" && status !== "success",
  );
  const isRunning = ({ pipeline }: Decision) => isInProgress(pipeline);
  const unsuccessful = acted.filter((state) => !isRunning(state));
  const cutShort = halted !== undefined || session.stop.aborted;
  show(resultLines(states, acted.filter(isRunning), unsuccessful));
  if (halted) terminal.info(halted);
  if (cutShort || unsuccessful.length > 0) {
    show([
      `To ${cutShort ? "resume" : "retry"}: ${resumeCommand(session, subject.declared.name, options, range, states, unsuccessful)}`,
    ]);
  }
  if (json) terminal.json(backfillJson(states));
  return cutShort || unsuccessful.length > 0 ? 1 : 0;
}
