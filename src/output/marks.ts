import type { TickRecord } from "../runs/credit.ts";
import { hasFailed, isInProgress } from "../schedule/pipeline.ts";
import type { Paint } from "./terminal.ts";

/** Each outcome has its own shape, so that colour only adds to it. */
const MARKS = {
  succeeded: ["✓", "green"],
  backfilled: ["↺", "cyan"],
  failed: ["✗", "red"],
  missed: ["○", "yellow"],
  running: ["▶", "blue"],
  blocked: ["‖", "magenta"],
  skipped: ["»", "gray"],
  due: ["…", "gray"],
  merged: ["·", "gray"],
} as const;

export type Outcome = keyof typeof MARKS;

export function outcomeOf(record: TickRecord): Outcome {
  const { run } = record;
  if (!run) return record.due ? "due" : record.merged ? "merged" : "missed";
  if (run.pipeline.status === "success") return run.backfill ? "backfilled" : "succeeded";
  if (hasFailed(run.pipeline)) return "failed";
  if (isInProgress(run.pipeline)) return "running";
  return run.pipeline.status === "manual" ? "blocked" : "skipped";
}

export const symbolOf = (outcome: Outcome): string => MARKS[outcome][0];

export const markOf = (outcome: Outcome, paint: Paint): string => paint(MARKS[outcome][1], symbolOf(outcome));

/** "✓ 27 succeeded   ✗ 1 failed" */
export function legend(records: readonly TickRecord[], paint: Paint): string {
  const counts = Map.groupBy(records, outcomeOf);
  return (Object.keys(MARKS) as Outcome[])
    .flatMap((outcome) =>
      counts.has(outcome) ? `${markOf(outcome, paint)} ${counts.get(outcome)?.length} ${outcome}` : [],
    )
    .join("   ");
}
