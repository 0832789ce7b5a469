import pLimit from "p-limit";
import { messageOf } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { failureOf } from "../gitlab/error.ts";
import { createSchedule, type ScheduleWriter, scheduleWriter } from "../gitlab/schedule-writes.ts";
import type { Change, Create, Plan, Update } from "../plan/plan.ts";
import { branchRef } from "../schedule/ref.ts";
import type { Project } from "../schedule/schedule.ts";
import { createSteps, type Stages, type Step, updateSteps, type Write } from "./steps.ts";

export interface Outcome {
  project: string;
  change: Change;
  result: "done" | "failed" | "skipped";
  /** Why it failed, and the state that the schedule is left in. */
  message?: string;
}

function perform(writer: ScheduleWriter, write: Write): Promise<unknown> {
  if (write.kind === "edit") return writer.edit(write.fields);
  return write.kind === "removeVariable"
    ? writer.removeVariable(write.key)
    : writer[write.kind](write.key, write.variable);
}

/** Stops after the first stage with a failure. `landed` holds every step that did or may have taken effect. */
async function runStages(writer: ScheduleWriter, stages: Stages): Promise<{ landed: Step[]; errors: unknown[] }> {
  const landed: Step[] = [];
  const errors: unknown[] = [];
  for (const stage of stages) {
    await Promise.all(
      stage.map(async (step) => {
        try {
          await perform(writer, step.write);
          landed.push(step);
        } catch (error) {
          if (failureOf(error).uncertain) landed.push(step);
          if (!step.optional) errors.push(error);
        }
      }),
    );
    if (errors.length > 0) break;
  }
  return { landed, errors };
}

/** Newest first, so that the schedule is resumed only once everything else is back. */
async function rollBack(writer: ScheduleWriter, landed: readonly Step[]): Promise<void> {
  for (const { undo } of landed.toReversed()) {
    await perform(writer, undo).catch((error: unknown) => {
      // GitLab expands a short ref only if it exists, and the old branch may be gone.
      if (undo.kind !== "edit" || !undo.fields.ref || !failureOf(error).fields?.includes("ref")) throw error;
      return writer.edit({ ...undo.fields, ref: branchRef(undo.fields.ref) });
    });
  }
}

/** These two return what went wrong, if anything did. */
async function create(gitlab: GitLab, project: Project, change: Create): Promise<string | undefined> {
  const { first, stages } = createSteps(change);
  const id = await createSchedule(gitlab, project, first);
  const { errors } = await runStages(scheduleWriter(gitlab, project, id), stages);
  return errors.length > 0
    ? `${messageOf(errors[0])} It is left paused (inactive) until the next apply finishes it.`
    : undefined;
}

async function update(gitlab: GitLab, project: Project, change: Update): Promise<string | undefined> {
  const writer = scheduleWriter(gitlab, project, change.live.id);
  if (change.takesOwnership) await writer.takeOwnership();
  const { landed, errors } = await runStages(writer, updateSteps(change));
  if (errors.length === 0) return undefined;
  const state = await rollBack(writer, landed).then(
    () => `It is as it was${change.takesOwnership ? ", except for its owner" : ""}.`,
    () => "It could not be put back, and may be left paused (inactive) until the next apply finishes it.",
  );
  return `${messageOf(errors[0])} ${state}`;
}

async function applyChange(gitlab: GitLab, project: Project, change: Change): Promise<string | undefined> {
  if (change.action === "create") return create(gitlab, project, change);
  if (change.action === "update") return update(gitlab, project, change);
  await scheduleWriter(gitlab, project, change.live.id).remove();
  return undefined;
}

/** One schedule's failure does not stop the others. After `stop`, those under way are finished and no more begun. */
export async function applyPlan(
  gitlab: GitLab,
  plan: Plan,
  stop: AbortSignal,
  report: (outcome: Outcome) => void,
): Promise<Outcome[]> {
  // As many schedules as requests, so that none stays paused while the others queue.
  const limit = pLimit(gitlab.concurrency);
  const applyAll = (project: Project, changes: readonly Change[]) =>
    limit.map(changes, async (change): Promise<Outcome> => {
      if (stop.aborted) return { project: project.path, change, result: "skipped" };
      const message = await applyChange(gitlab, project, change).catch(messageOf);
      const outcome: Outcome = {
        project: project.path,
        change,
        result: message === undefined ? "done" : "failed",
        message,
      };
      report(outcome);
      return outcome;
    });

  const projects = plan.map(async ({ project, changes }) => {
    if (!project) return [];
    // Deletes first, because a project has a cap on its schedules.
    const deleted = await applyAll(
      project,
      changes.filter(({ action }) => action === "delete"),
    );
    return [
      ...deleted,
      ...(await applyAll(
        project,
        changes.filter(({ action }) => action !== "delete"),
      )),
    ];
  });
  return (await Promise.all(projects)).flat();
}
