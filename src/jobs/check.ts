import type { Finding } from "../errors.ts";
import type { DeclaredSchedule } from "../schedule/schedule.ts";
import { didYouMean } from "../text/suggest.ts";
import { listSome, plural, quote } from "../text/words.ts";
import { checkInputs } from "./check-inputs.ts";
import { type JobProblem, unmetNeeds } from "./check-needs.ts";
import { createPushCheck } from "./check-push.ts";
import { checkRunsAJob, checkUnusedNames, type Suggest } from "./check-names.ts";
import { pipelineNames } from "./names.ts";
import { type Checkout, declaredPipeline } from "./pipeline.ts";
import type { CiConfig } from "./resolve.ts";
import { type Selection, selectLikelyJobs } from "./select.ts";

export interface CheckResult {
  findings: Finding[];
  /** What is unknown and why, as sentences. */
  notes: string[];
}

const MAX_NOTES = 5;
/** Each suggestion compares a name with all the others. */
const MAX_SUGGESTIONS = 100;

function limitedSuggestions(): Suggest {
  let left = MAX_SUGGESTIONS;
  return (word, candidates) => (left-- > 0 ? didYouMean(word, candidates) : "");
}

const some = (noun: string, names: ReadonlySet<string>): string =>
  `the ${noun}${names.size === 1 ? "" : "s"} ${listSome([...names].map(quote), 3)}`;

type Doubts = Map<string, { jobs: Set<string>; schedules: Set<string> }>;

function addDoubts(doubts: Doubts, schedule: string, { jobs, unseen }: Selection): void {
  const about = (reason: string) => {
    const doubt = doubts.getOrInsertComputed(reason, () => ({ jobs: new Set(), schedules: new Set() }));
    doubt.schedules.add(schedule);
    return doubt;
  };
  if (unseen) about(unseen);
  for (const { reason, definition } of jobs) if (reason) about(reason).jobs.add(definition);
}

function notesFrom(doubts: Doubts): string[] {
  const notes = [...doubts].slice(0, MAX_NOTES).map(([reason, { jobs, schedules }]) => {
    const subject = jobs.size > 0 ? `${some("job", jobs)} ${jobs.size === 1 ? "runs" : "run"}` : "more jobs run";
    return `It is unknown whether ${subject} on ${some("schedule", schedules)}: ${reason}.`;
  });
  const rest = doubts.size - MAX_NOTES;
  return rest > 0
    ? [...notes, `More is unknown, for ${plural(rest, "other reason")}. "schedsync graph NAME" shows it all.`]
    : notes;
}

/** `allSchedules` are those of every environment and project, since any of them may be the one that a rule names. */
export function checkSchedules(
  config: CiConfig,
  schedules: readonly DeclaredSchedule[],
  checkout: Checkout,
  allSchedules: readonly DeclaredSchedule[] = schedules,
): CheckResult {
  const names = pipelineNames(config);
  const suggest = limitedSuggestions();
  const findings: Finding[] = [];
  const doubts: Doubts = new Map();
  const problems = new Map<string, { problem: JobProblem; schedules: Set<string> }>();
  const pushProblems = createPushCheck(config, checkout);

  for (const schedule of schedules) {
    const selection = selectLikelyJobs(config, declaredPipeline(schedule, checkout));
    findings.push(...checkInputs(config, schedule), ...checkRunsAJob(schedule, selection, names, suggest));
    addDoubts(doubts, schedule.name, selection);
    for (const problem of [...unmetNeeds(selection), ...pushProblems(schedule, selection)]) {
      const key = `${problem.code} ${problem.subject}`;
      problems.getOrInsertComputed(key, () => ({ problem, schedules: new Set() })).schedules.add(schedule.name);
    }
  }
  for (const { problem, schedules: affected } of problems.values()) {
    const { severity, code, position } = problem;
    findings.push({ severity, code, position, message: problem.message(some("schedule", affected)) });
  }
  return {
    findings: [...findings, ...checkUnusedNames(names, allSchedules, limitedSuggestions())],
    notes: notesFrom(doubts),
  };
}
