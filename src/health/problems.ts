import { formatUtc } from "../cron/time.ts";
import { missingKept } from "../plan/diff.ts";
import { driftOf } from "../plan/drift.ts";
import { OVERDUE, type TickRecord } from "../runs/credit.ts";
import type { Run } from "../runs/run.ts";
import { readMark } from "../schedule/identity.ts";
import { hasFailed } from "../schedule/pipeline.ts";
import { shortRef } from "../schedule/ref.ts";
import type { LiveSchedule, Project } from "../schedule/schedule.ts";
import type { Pair } from "../sync/pairs.ts";
import { plural, quote } from "../text/words.ts";
import { emptyTicks, missedTicks } from "./missed.ts";

export interface Problem {
  code: string;
  /** The cause, then the fix. */
  message: string;
}

export interface Evidence extends Pair {
  project: Project;
  records: readonly TickRecord[];
  /** The newest finished run. */
  lastRun: Run | undefined;
  /** This command is running in one of the schedule's own pipelines. */
  isOwn: boolean;
  refExists: boolean;
  now: number;
  /** The backfill command for some ticks. */
  fill: (ticks: readonly number[]) => string | undefined;
}

type Check = (evidence: Evidence, live: LiveSchedule) => Problem | false | undefined;

const problem = (code: string, message: string): Problem => ({ code, message });

const drifted: Check = ({ update }, live) => {
  if (!update) return undefined;
  if (readMark(live)?.updating)
    return problem("drifted", "An apply left it unfinished and paused. Run `schedsync apply`.");
  const paused = !live.active && update.target.active;
  return paused
    ? problem(
        "drifted",
        "It is paused in GitLab. Resume it with `schedsync apply`, or declare `active: false` or `active: keep`.",
      )
    : problem(
        "drifted",
        `It differs from the file in: ${driftOf(update).join(", ")}. Run \`schedsync apply\`, or change the file.`,
      );
};

const duplicated: Check = ({ subject }) =>
  subject.copies.length > 1 &&
  problem(
    "duplicated",
    `GitLab has ${subject.copies.length} copies of it. Run \`schedsync apply\` to keep the oldest.`,
  );

const archived: Check = ({ project }) =>
  project.archived &&
  problem("archived", "The project is archived, so nothing runs. Unarchive it, or remove it from the file.");

const awaitingValue: Check = ({ subject }, live) => {
  const keys = missingKept(subject.declared, live).map(({ key }) => key);
  return (
    keys.length > 0 &&
    problem(
      "missing_value",
      `GitLab has no value for ${keys.join(", ")}. Set it on the schedule, then run \`schedsync apply\`.`,
    )
  );
};

const lostOwner: Check = (_, { owner }) => {
  const fix = "Set `run_as` and run `schedsync apply`, to take it over.";
  if (!owner) return problem("owner_missing", `Its owner's account no longer exists, so it cannot run. ${fix}`);
  return (
    !owner.active && problem("owner_blocked", `Its owner, @${owner.username}, is blocked, so it cannot run. ${fix}`)
  );
};

const lostRef: Check = ({ refExists }, { ref }) =>
  !refExists &&
  problem(
    "ref_missing",
    `Its ref ${quote(shortRef(ref))} is gone. Restore it, or change \`ref\` and run \`schedsync apply\`.`,
  );

const stalled: Check = ({ now, project }, { active, nextRunAt, updatedAt }) => {
  if (!active || project.archived) return undefined;
  if (nextRunAt === undefined)
    return problem(
      "no_next_run",
      "It is active, but GitLab plans no next run. Open it in GitLab and save it, to see what no longer validates.",
    );
  // A schedule that has just been resumed still shows its old start.
  return (
    now - Math.max(nextRunAt, updatedAt) > OVERDUE &&
    problem(
      "overdue",
      `GitLab planned a start for ${formatUtc(nextRunAt)} and has not made it. Ask an administrator to check the schedule worker.`,
    )
  );
};

/** A check that failed because its own last run failed could never pass again. */
const failed: Check = ({ lastRun, isOwn }) =>
  !isOwn &&
  lastRun &&
  hasFailed(lastRun.pipeline) &&
  problem(
    "last_run_failed",
    `Its newest finished run ${lastRun.pipeline.status === "failed" ? "failed" : "was cancelled"}: ${lastRun.pipeline.webUrl} Fix the cause, then retry or backfill it.`,
  );

const missed: Check = ({ subject, records, now, fill }) => {
  const ticks = missedTicks(subject, records, now);
  const last = ticks.at(-1);
  if (last === undefined) return undefined;
  return problem(
    "missed_ticks",
    `It missed ${plural(ticks.length, "tick")}, the latest at ${formatUtc(last)}. Check that its owner may run pipelines on the ref and that its rules select a job, then run: ${fill(ticks)}`,
  );
};

/** A schedule that the file switches off need only be as declared. */
const ALWAYS = [drifted, duplicated];
const WHEN_WANTED = [archived, awaitingValue, lostOwner, lostRef, stalled, failed, missed];

export function problemsOf(evidence: Evidence): Problem[] {
  const { live, declared } = evidence.subject;
  if (!live) return [problem("not_applied", evidence.refusal ?? "It is not in GitLab. Run `schedsync apply`.")];
  const checks = declared.active === false ? ALWAYS : [...ALWAYS, ...WHEN_WANTED];
  return checks.flatMap((check) => check(evidence, live) || []);
}

export const NOT_DECLARED = problem(
  "not_declared",
  "It is in GitLab but no longer in the file. Run `schedsync apply` to delete it, or declare it again.",
);

/** Worth knowing, but no reason to fail. */
export function notesOf({ records, subject, now, fill }: Evidence): string[] {
  const counted = new Set(missedTicks(subject, records, now));
  const older = emptyTicks(subject, records, now).filter((tick) => !counted.has(tick));
  const gaps = `${plural(older.length, "tick")} before GitLab last saved it had no run. Unless it was paused or had another cron then, run: ${fill(older)}`;
  const merged = records.filter((record) => record.merged).length;
  const slowed = `GitLab runs it less often than its cron says: ${merged} of its last ${records.length} ticks were merged into later runs, by the server's worker interval or the plan's daily limit.`;
  return [
    ...(older.length > 0 ? [gaps] : []),
    ...(merged > 0 ? [slowed] : []),
    ...(subject.live && !subject.live.variables
      ? ["This token cannot read its variables, so they were not compared."]
      : []),
  ];
}
