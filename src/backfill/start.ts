import { MINUTE } from "../cron/time.ts";
import { messageOf } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { failureOf } from "../gitlab/error.ts";
import { isPipelineLimit, type PipelineRequest, startPipeline } from "../gitlab/pipelines.ts";
import { backfillRuns, readBackfills } from "../runs/read.ts";
import type { Subject } from "../runs/subject.ts";
import type { Pipeline } from "../schedule/pipeline.ts";
import type { Project } from "../schedule/schedule.ts";

export interface Launch {
  gitlab: GitLab;
  project: Project;
  subject: Subject;
  requestFor: (tick: number) => PipelineRequest;
  /** The ids of the runs that existed beforehand, which a rerun must not be mistaken for. */
  earlier: ReadonlySet<number>;
}

export type StartResult =
  | { kind: "started"; pipeline: Pipeline }
  /** `limited`: try later. `unknown`: it may exist. `refused`: so will every other tick be. */
  | { kind: "limited" | "unknown" | "refused"; message: string };

const LOOK_AFTER = [200, 1000, 3000];
const CLOCK_SKEW = 10 * MINUTE;

async function findLost(
  { gitlab, project, subject, earlier }: Launch,
  tick: number,
  sentAt: number,
): Promise<Pipeline | undefined> {
  // Inputs cannot be read back, so without variables there is nothing to know it by.
  for (const wait of subject.inputsOnly ? [] : LOOK_AFTER) {
    await gitlab.clock.sleep(wait);
    const backfills = await readBackfills(gitlab, project, sentAt - CLOCK_SKEW).catch(() => undefined);
    const run =
      backfills &&
      backfillRuns(subject, backfills).find(({ time, pipeline }) => time === tick && !earlier.has(pipeline.id));
    if (run) return run.pipeline;
  }
  return undefined;
}

/** Never sends twice what may have landed: not finding a pipeline does not prove that GitLab isn't still making it. */
export async function startTick(launch: Launch, tick: number): Promise<StartResult> {
  const { gitlab, project, requestFor } = launch;
  const sentAt = gitlab.clock.now();
  try {
    return { kind: "started", pipeline: await startPipeline(gitlab, project, requestFor(tick)) };
  } catch (error) {
    const { uncertain, reason } = failureOf(error);
    if (isPipelineLimit(error)) return { kind: "limited", message: reason ?? "" };
    if (!uncertain) return { kind: "refused", message: messageOf(error) };
    const pipeline = await findLost(launch, tick, sentAt);
    return pipeline
      ? { kind: "started", pipeline }
      : { kind: "unknown", message: messageOf(error).split(". ")[0] ?? "" };
  }
}
