import type { DeclaredSchedule } from "../schedule/schedule.ts";
import { quote } from "../text/words.ts";
import type { JobProblem } from "./check-needs.ts";
import { type Checkout, declaredPipeline, sourcePipeline } from "./pipeline.ts";
import type { CiConfig } from "./resolve.ts";
import { type SelectedJob, type Selection, selectJobs, selectLikelyJobs } from "./select.ts";

const USUAL_BRANCH = "main";

const startedJobs = ({ jobs }: Selection): SelectedJob[] =>
  jobs.filter(({ verdict, when }) => verdict === "runs" && when !== undefined && when !== "manual");

const problem = ({ definition, position }: SelectedJob, proviso: string): JobProblem => ({
  subject: definition,
  severity: "warning",
  code: "push-job-on-schedule",
  position,
  message: (schedules) =>
    `${quote(definition)} runs on a push and also on ${schedules}${proviso}. If it should not, start its rules with ` +
    `{ if: $CI_PIPELINE_SOURCE == "schedule", when: never }.`,
});

/** Finds the jobs of a schedule's selection that a push to its ref starts too. */
function createFinder(config: CiConfig, checkout: Checkout) {
  const pushes = new Map<string | undefined, Set<string>>();
  const pushTo = (ref: string | undefined) => {
    // Some push changes the files that a job asks for.
    const push = { ...sourcePipeline({ source: "push", ref }, checkout), changes: true };
    return new Set(startedJobs(selectJobs(config, push)).map(({ name }) => name));
  };
  return ({ ref }: DeclaredSchedule, selection: Selection) =>
    startedJobs(selection).filter(({ name }) => pushes.getOrInsertComputed(ref, pushTo).has(name));
}

/** A deploy job on `main` is the usual case, so it is pointed out even where the default branch is not known. */
export function createPushCheck(config: CiConfig, checkout: Checkout) {
  const guess = { ...checkout, defaultBranch: USUAL_BRANCH };
  const [find, findByGuess] = [createFinder(config, checkout), createFinder(config, guess)];
  return (schedule: DeclaredSchedule, selection: Selection): JobProblem[] => {
    const unsure =
      (checkout.defaultBranch ?? schedule.ref) === undefined && selection.jobs.some(({ reason }) => reason);
    const likely = unsure ? findByGuess(schedule, selectLikelyJobs(config, declaredPipeline(schedule, guess))) : [];
    return [
      ...find(schedule, selection).map((job) => problem(job, "")),
      ...likely.map((job) => problem(job, `, if the default branch is ${USUAL_BRANCH}`)),
    ];
  };
}
