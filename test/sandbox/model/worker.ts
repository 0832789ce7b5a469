import { Access } from "./access.ts";
import { nextRunAt } from "./next-run.ts";
import { asOutcome, outcomeOf } from "./pipeline.ts";
import { withEpochTimes } from "./records.ts";
import { refRefusal, startPipeline } from "./start-pipeline.ts";

/** The worker takes a moment to reach a schedule, so it never looks ahead from the very instant it woke. */
const PICK_UP_MS = 2000;

const ownerAccess = (project, schedule) => new Access(project, project.gitlab.users[schedule.owner]);

/** GitLab switches a schedule off when it comes to run it and the owner is gone. */
function deactivateIfOrphaned(project, schedule, now) {
  if (ownerAccess(project, schedule).is("developer")) return false;
  Object.assign(schedule, { active: false, updatedAt: now });
  return true;
}

/** Queues a run as the caller, active or not; whether a pipeline comes of it is never reported. False if one is queued. */
export function play(access, schedule) {
  const { project } = access;
  const { gitlab, queuedPlays } = project;
  if (queuedPlays.has(schedule)) return false;
  queuedPlays.add(schedule);
  gitlab.later(gitlab.settings.playDelay, () => {
    queuedPlays.delete(schedule);
    if (!project.schedules.includes(schedule) || deactivateIfOrphaned(project, schedule, gitlab.now())) return;
    startPipeline(access, { ref: schedule.ref, inputs: schedule.inputs, schedule });
  });
  return true;
}

/** Each next run is worked out from the present, so ticks that pass in between merge and are never made up. */
function* pickUps(project, schedule, from, to) {
  const { settings } = project.gitlab;
  if (schedule.createdAt > from) Object.assign(schedule, { createdAt: from, updatedAt: from });
  schedule.nextRunAt = nextRunAt(settings, schedule, from);
  while (schedule.active && schedule.nextRunAt !== null && schedule.nextRunAt <= to) {
    const at = schedule.nextRunAt;
    // Saving the new `next_run_at` touches `updated_at`, so that field does not tell when someone last edited it.
    schedule.updatedAt = at + PICK_UP_MS;
    schedule.nextRunAt = nextRunAt(settings, schedule, schedule.updatedAt);
    if (project.archived || deactivateIfOrphaned(project, schedule, schedule.updatedAt)) continue;
    if (!refRefusal(ownerAccess(project, schedule), schedule.ref)) yield { project, schedule, at };
  }
}

function decide({ project, schedule, at }, hook) {
  const chosen = asOutcome(hook?.({ project, schedule, at }));
  if (chosen.status === "dropped") return [];
  const createdAt = at + PICK_UP_MS + (chosen.lateMs ?? 0);
  const usual = outcomeOf(project, { source: "schedule", scheduleId: schedule.id, inputs: schedule.inputs, createdAt });
  const { status = "success", duration } = { ...usual, ...chosen };
  return [{ project, seed: { schedule, createdAt, status, ...(duration !== undefined && { duration }) } }];
}

/** Does what GitLab's schedule worker would have done between two past times, and returns the pipelines. */
export function runWorker(gitlab, { from, to = gitlab.now(), schedules, run }) {
  const { startAt, endAt } = withEpochTimes({ startAt: from, endAt: to });
  const only = schedules && new Set(schedules);
  return gitlab.projects
    .flatMap((project) =>
      project.schedules
        .filter((schedule) => schedule.active && (only?.has(schedule) ?? true))
        .flatMap((schedule) => [...pickUps(project, schedule, startAt, endAt)]),
    )
    .flatMap((pickUp) => decide(pickUp, run))
    .sort((a, b) => a.seed.createdAt - b.seed.createdAt)
    .map(({ project, seed }) => project.addPipeline(seed));
}
