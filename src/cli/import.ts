import { existsSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { nameMistake } from "../config/check.ts";
import { resolveZone } from "../cron/zone.ts";
import { UserError } from "../errors.ts";
import { importCrontab } from "../import/crontab/import.ts";
import type { Imported } from "../import/draft.ts";
import { fileText } from "../import/file.ts";
import { importGitLabForm } from "../import/gitlabform/import.ts";
import { importLive } from "../import/live/import.ts";
import { checkedEntry, groupPattern } from "../import/live/read.ts";
import { decodeText, readTextFile, refuseOversized, writeNewFile } from "../text/file.ts";
import { plural } from "../text/words.ts";
import { connect } from "./connect.ts";
import type { CommonOptions } from "./program.ts";
import { checkedProject } from "./select.ts";
import type { Session } from "./session.ts";

interface Options extends CommonOptions {
  group?: string;
  crontab?: string;
  gitlabform?: string;
  output?: string;
  showValues?: boolean;
  system?: boolean;
  timezone?: string;
  jobsOutput?: string;
}

function checkOptions({ crontab, gitlabform, system, timezone, output, jobsOutput, group, project, env }: Options) {
  if (crontab === undefined && (system || timezone !== undefined || jobsOutput !== undefined))
    throw new UserError("--system, --timezone and --jobs-output are for a crontab. Pass --crontab, or leave them out.");
  if (group !== undefined && project !== undefined) throw new UserError("Pass --group or --project, not both.");
  if (env !== undefined) {
    const offline = (crontab ?? gitlabform) !== undefined;
    const mistake = offline ? "--env is for schedules read from GitLab. Leave it out." : nameMistake(env);
    if (mistake) throw new UserError(mistake);
  }
  if (timezone !== undefined) resolveZone(timezone);
  if (output && jobsOutput && resolve(output) === resolve(jobsOutput))
    throw new UserError("--output and --jobs-output name the same file. Give each its own.");
  const taken = [output, jobsOutput].find((path) => path && existsSync(path));
  if (taken) throw new UserError(`${taken} already exists, so nothing was written. Choose another name.`);
}

async function readInput({ terminal }: Session, path: string): Promise<{ text: string; file: string }> {
  if (path !== "-") return { text: readTextFile(path), file: path };
  const file = "stdin";
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of terminal.streams.stdin as AsyncIterable<Buffer>) {
    refuseOversized(file, (size += chunk.length));
    chunks.push(chunk);
  }
  return { text: decodeText(file, Buffer.concat(chunks)), file };
}

async function fromGitLab(session: Session, { group, project, showValues = false, env }: Options): Promise<Imported> {
  const path = group === undefined ? (project ?? session.defaultProject()) : groupPattern(group);
  if (path === undefined)
    throw new UserError("There is nothing to import from. Pass --project, --group, --crontab or --gitlabform.");
  const entry = checkedEntry(path);
  const holdsToken = (text: string) => session.terminal.redact(text) !== text;
  return importLive(await connect(session), entry, { showValues, holdsToken, environment: env });
}

async function readSource(session: Session, options: Options): Promise<Imported> {
  const { crontab, gitlabform, system = false, timezone } = options;
  const path = crontab ?? gitlabform;
  if (path === undefined) return fromGitLab(session, options);
  const project = options.project === undefined ? undefined : checkedProject(options.project);
  const { text, file } = await readInput(session, path);
  if (crontab === undefined) return importGitLabForm(text, file, project);
  return importCrontab(text, { file, system, timezone, project, now: session.clock.now() });
}

/** Writes every file or none. */
function writeAll(files: readonly { path: string | undefined; text: string | undefined }[]): void {
  using undo = new DisposableStack();
  for (const { path, text } of files) {
    if (path === undefined || text === undefined) continue;
    writeNewFile(path, `${text}\n`);
    undo.defer(() => rmSync(path));
  }
  undo.move();
}

export async function run(session: Session, options: Options): Promise<number> {
  const { terminal } = session;
  const { output, jobsOutput, format } = options;
  checkOptions(options);
  const imported = await readSource(session, options);
  const { schedules, leftOut, notes, jobs } = imported;
  const text = terminal.redact(fileText(imported, format));

  writeAll([
    { path: output, text },
    { path: jobsOutput, text: jobs },
  ]);
  if (output === undefined) terminal.result(text);
  if (jobs && jobsOutput === undefined) terminal.message(`# Jobs for .gitlab-ci.yml\n${jobs}\n`);
  const destination = `${output ? ` into ${output}` : ""}${jobsOutput ? `, with their jobs in ${jobsOutput}` : ""}`;
  for (const line of [`Imported ${plural(schedules.length, "schedule")}${destination}.`, ...leftOut, ...notes])
    terminal.info(line);
  return imported.incomplete ? 1 : 0;
}
