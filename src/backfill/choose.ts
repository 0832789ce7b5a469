import type { TickRecord } from "../runs/credit.ts";
import { hasFailed, isFinished, type Pipeline } from "../schedule/pipeline.ts";

export interface Policy {
  reprocess: "none" | "failed" | "all";
  staleBefore: number | undefined;
}

export interface Decision {
  tick: number;
  action: "start" | "follow" | "skip";
  reason: string;
  /** The run that the tick already has. */
  pipeline: Pipeline | undefined;
  /** What the tick stands at before the backfill acts: GitLab's status, `due` or `planned`. */
  status: string;
}

function reasonToStart(pipeline: Pipeline | undefined, { reprocess, staleBefore }: Policy): string | undefined {
  if (!pipeline) return "missing";
  if (hasFailed(pipeline) && reprocess !== "none")
    return `its last run ${pipeline.status === "failed" ? "failed" : "was cancelled"}`;
  // The instant narrows `all`, which is how an interrupted `all` resumes.
  if (staleBefore !== undefined) return pipeline.createdAt < staleBefore ? "its last run is stale" : undefined;
  return reprocess === "all" ? "--reprocess all" : undefined;
}

export function decide({ tick, run, due }: TickRecord, policy: Policy): Decision {
  const pipeline = run?.pipeline;
  if (pipeline && !isFinished(pipeline)) {
    const reason = pipeline.status === "manual" ? "blocked on a manual job" : "still running";
    return { tick, action: "follow", reason, pipeline, status: pipeline.status };
  }
  const reason = reasonToStart(pipeline, policy);
  if (reason && due)
    return { tick, action: "skip", reason: "due: the schedule has yet to pick it up", pipeline, status: "due" };
  if (reason || !pipeline) return { tick, action: "start", reason: reason ?? "missing", pipeline, status: "planned" };
  const done =
    pipeline.status === "success"
      ? "already succeeded"
      : `ended as ${pipeline.status}, and --reprocess is ${policy.reprocess}`;
  return { tick, action: "skip", reason: done, pipeline, status: pipeline.status };
}
