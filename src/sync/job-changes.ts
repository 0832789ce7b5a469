import { compareJobs, type JobChanges } from "../jobs/compare.ts";
import { declaredPipeline, livePipeline, type Pipeline } from "../jobs/pipeline.ts";
import { type Selection, selectJobs } from "../jobs/select.ts";
import type { Ci } from "../jobs/source.ts";
import type { Create, Issue, Update } from "../plan/plan.ts";
import { revealText } from "../schedule/schedule.ts";
import { HIDDEN } from "../schedule/secret.ts";
import { listSome, quote } from "../text/words.ts";

const select = ({ config }: Ci, pipeline: Pipeline): Selection => selectJobs(config, pipeline);

/** `$[[ inputs.x ]]` puts a live input's value into a job's name. A name that the file's own values give is safe. */
function createMask({ live }: Update, after: Selection): (job: string) => string {
  const safe = new Set(after.jobs.map(({ name }) => name));
  const values = [...(live.inputs?.values() ?? [])].map(revealText).filter(Boolean);
  return (job) => (safe.has(job) ? job : values.reduce((name, value) => name.replaceAll(value, HIDDEN), job));
}

/** CI rules may compare the description, so changing it, or adding a mark to it, can silently drop jobs. */
function lostToDescription({ live, target }: Update, ci: Ci, before: Selection, changes: JobChanges): string[] {
  if (live.description === target.description) return [];
  const redescribed = select(ci, livePipeline({ ...live, description: target.description }, ci.checkout));
  // A job that other changes win back is not lost.
  return compareJobs(before, redescribed).lost.filter((job) => changes.lost.includes(job));
}

function descriptionIssues({ name, target }: Update, lost: readonly string[]): Issue[] {
  if (lost.length === 0) return [];
  const fix =
    "Keep the description, or first make the rules on CI_PIPELINE_SCHEDULE_DESCRIPTION accept the new one too.";
  return [
    {
      level: "error",
      message: `With the description ${quote(target.description)}, ${quote(name)} would stop running ${listSome(lost)}. ${fix}`,
    },
  ];
}

/** The jobs that a change gains and loses. `was` is the CI configuration on the ref that an update leaves. */
export function jobChangesOf(change: Create | Update, ci: Ci, was: Ci): { jobs: JobChanges; issues: Issue[] } {
  const declared = { ...change.declared, ref: change.target.ref };
  const after = select(ci, declaredPipeline(declared, ci.checkout));
  if (change.action === "create") return { jobs: compareJobs(undefined, after), issues: [] };

  const before = select(was, livePipeline(change.live, was.checkout));
  const jobs = compareJobs(before, after);
  const mask = createMask(change, after);
  return {
    jobs: { ...jobs, lost: jobs.lost.map(mask), unknown: jobs.unknown.map(mask) },
    issues: descriptionIssues(change, lostToDescription(change, was, before, jobs).map(mask)),
  };
}
