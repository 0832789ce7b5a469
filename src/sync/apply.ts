import pLimit from "p-limit";
import { messageOf } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { createSchedule, scheduleWriter } from "../gitlab/schedule-writes.ts";
import type { Change, Create, Plan, Update } from "../plan/plan.ts";
import { runsTheSame } from "../plan/match.ts";
import type { LiveSchedule, Project } from "../schedule/schedule.ts";
import { rollBack, runStages } from "./run-steps.ts";
import { createSteps, updateSteps } from "./steps.ts";

export interface Outcome {
  project: string;
  change: Change;
  result: "done" | "failed" | "skipped";
  /** Why it failed, and the state that the schedule is left in. */
  message?: string;
}

/** These two return what went wrong, if anything did. */
async function create(gitlab: GitLab, project: Project, change: Create): Promise<string | undefined> {
  const { first, stages } = createSteps(change);
  const id = await createSchedule(gitlab, project, first);
  const { landed, errors } = await runStages(scheduleWriter(gitlab, project, id), stages);
  if (errors.length === 0) return undefined;
  const activated = landed.some(({ write }) => write.kind === "edit");
  return `${messageOf(errors[0])} It ${activated ? "may be" : "is"} left paused (inactive) until the next apply finishes it.`;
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
  const applyAll = (project: Project, changes: readonly Change[], undeleted: readonly LiveSchedule[] = []) =>
    limit.map(changes, async (change): Promise<Outcome> => {
      if (stop.aborted) return { project: project.path, change, result: "skipped" };
      const doubles = change.action === "create" && undeleted.some((live) => runsTheSame(change, live));
      const message = doubles
        ? "The schedule that it replaces is still there, and both would run."
        : await applyChange(gitlab, project, change).catch(messageOf);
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
    const undeleted = deleted.flatMap(({ change, result }) =>
      change.action === "delete" && result !== "done" ? change.live : [],
    );
    const writes = changes.filter(({ action }) => action !== "delete");
    return [...deleted, ...(await applyAll(project, writes, undeleted))];
  });
  return (await Promise.all(projects)).flat();
}
