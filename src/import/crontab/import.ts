import { MAX_FINDINGS } from "../../config/findings.ts";
import { FileError, type Finding, UserError } from "../../errors.ts";
import { PIPELINE_NAME } from "../../schedule/schedule.ts";
import { type Entry, type Imported, literal, refusalOf } from "../draft.ts";
import { createNamer } from "../names.ts";
import { programName } from "./command.ts";
import { type Job, jobsText } from "./jobs.ts";
import { type Assignment, type JobLine, readLine } from "./lines.ts";
import { closingNotes, commandNotes, type Traits } from "./notes.ts";
import { translateTimes } from "./times.ts";
import { CronEnvironment, secretValues } from "./variables.ts";

export interface CrontabOptions {
  /** How messages refer to the file. */
  file: string;
  system: boolean;
  timezone: string | undefined;
  project: string | undefined;
  now: number;
}

/** Each job repeats the variables above it, so the output grows with the product of the two. */
const MAX_JOBS = 2000;
const MAX_VARIABLES = 200;

export function importCrontab(text: string, { file, system, timezone, project, now }: CrontabOptions): Imported {
  const findings: Finding[] = [];
  /** Reports what `step` refuses and goes on, so that all mistakes show at once. */
  function atLine(line: number, step: () => void): void {
    const message = findings.length < MAX_FINDINGS && refusalOf(step);
    if (message) findings.push({ severity: "error", code: "crontab", message, position: { file, line, column: 1 } });
  }

  const lines = new Map<number, Assignment | JobLine>();
  for (const [index, content] of text.split("\n").entries()) {
    atLine(index + 1, () => {
      const line = readLine(content, system);
      if (line) lines.set(index + 1, line);
    });
  }
  const assignments = [...lines.values()].filter((line) => line.kind === "variable");
  if (assignments.length > MAX_VARIABLES || lines.size - assignments.length > MAX_JOBS)
    throw new UserError(`${file} has over ${MAX_JOBS} jobs or ${MAX_VARIABLES} variable lines. Import it in parts.`);

  const secrets = secretValues(assignments);
  const environment = new CronEnvironment(secrets);
  const freeName = createNamer();
  const jobs: (Entry & Job & Traits)[] = [];
  const [leftOut, notes]: [string[], string[]] = [[], []];

  function addVariable(line: Assignment, place: string): void {
    const outcome = environment.assign(line);
    if (outcome.leftOut) leftOut.push(`${place}: left out ${outcome.leftOut}`);
    if (outcome.note) notes.push(`${place}: ${outcome.note}`);
  }

  function addJob(line: JobLine, place: string): void {
    const zone = environment.timezone ?? timezone;
    const times = translateTimes(line.times, zone ?? "UTC", now);
    if ("never" in times) return void leftOut.push(`${place}: left out this job: ${times.never}`);
    const name = freeName(programName(line.command, secrets));
    for (const note of [...times.notes, ...commandNotes(line, secrets)]) notes.push(`${place}: ${note}`);
    jobs.push({
      ...line,
      ...times,
      name,
      description: name,
      comment: place,
      shell: environment.shell,
      timezone: zone ?? "UTC",
      zoneless: zone === undefined,
      ref: undefined,
      active: false,
      variables: new Map([[PIPELINE_NAME, literal(name)], ...environment.variables]),
      inputs: new Map(),
    });
  }

  for (const [number, line] of lines) {
    const place = `${file}:${number}`;
    atLine(number, () => (line.kind === "variable" ? addVariable(line, place) : addJob(line, place)));
  }
  if (findings.length > 0) throw new FileError(findings);
  if (jobs.length === 0) throw new UserError([...leftOut, `${file} has no job that can be a schedule.`].join("\n"));
  return { target: project, schedules: jobs, leftOut, notes: [...notes, ...closingNotes(jobs)], jobs: jobsText(jobs) };
}
