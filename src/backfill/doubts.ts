import { recordTicks } from "../runs/credit.ts";
import type { Backfills } from "../runs/read.ts";
import type { Run } from "../runs/run.ts";
import type { Subject } from "../runs/subject.ts";
import { isInProgress, type Pipeline } from "../schedule/pipeline.ts";
import { shortRef } from "../schedule/ref.ts";
import { decide, type Policy } from "./choose.ts";

/* Reasons to fear that a tick which looks missing has run. In each, `ticks` are those about to start, in order. */

/** Backfills from before the file had a scope or environments. They may be this schedule's, or another environment's. */
export function coveredUnderFormerIds(
  subject: Subject,
  { byId }: Backfills,
  ticks: readonly number[],
  policy: Policy,
  now: number,
): Pipeline[] {
  const shorter = [...subject.ids].flatMap((id) => [/^.*\//, /@.*/, /^.*\/|@.*/g].map((part) => id.replace(part, "")));
  const runs = [...new Set(shorter).difference(subject.ids)]
    .flatMap((id) => byId.get(id) ?? [])
    .filter(({ pipeline }) => pipeline.ref === shortRef(subject.declared.ref));
  return recordTicks(subject, ticks, runs, now)
    .map((record) => decide(record, policy))
    .flatMap(({ action, pipeline }) => (action !== "start" && pipeline ? pipeline : []));
}

/** Whether a second read of the runs shows one that the first did not, or one that someone has retried. */
export function ranMeanwhile(
  subject: Subject,
  ticks: readonly number[],
  before: ReadonlySet<number>,
  runs: readonly Run[],
  now: number,
): boolean {
  return recordTicks(subject, ticks, runs, now).some(
    ({ run }) => run && (!before.has(run.pipeline.id) || isInProgress(run.pipeline)),
  );
}
