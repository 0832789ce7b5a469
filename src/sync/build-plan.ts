import { UserError } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import type { CiSource } from "../jobs/source.ts";
import {
  type Change,
  failedPlan,
  hasErrors,
  type Issue,
  type Plan,
  type PlanContext,
  type ProjectPlan,
} from "../plan/plan.ts";
import { planProject } from "../plan/planner.ts";
import { waitingRunNotes } from "../plan/waiting.ts";
import type { Project } from "../schedule/schedule.ts";
import { preflight } from "./preflight.ts";
import type { Target, Targets } from "./targets.ts";

interface Checks {
  asWriter: boolean;
  ci: CiSource;
}

/** Timing and pausing do not choose jobs. */
const mayChangeJobs = (change: Change) =>
  change.action !== "update" ||
  change.parameters.length > 0 ||
  change.fields.some((field) => field === "ref" || field === "description");

async function withJobs(
  change: Change,
  project: Project,
  source: CiSource,
): Promise<{ change: Change; issues: Issue[] }> {
  if (change.action === "delete" || !mayChangeJobs(change)) return { change, issues: [] };
  const leaving = change.action === "update" && change.fields.includes("ref");
  const [ci, was] = await Promise.all([
    source(project, change.target.ref),
    leaving ? source(project, change.live.ref) : undefined,
  ]);
  if (!ci) return { change, issues: [] };
  const { jobs, issues } = (await import("./job-changes.ts")).jobChangesOf(change, ci, was ?? ci);
  return { change: { ...change, jobs }, issues };
}

/** Only a project that has changes costs more requests. */
async function planTarget(
  gitlab: GitLab,
  target: Target,
  context: PlanContext,
  { asWriter, ci }: Checks,
): Promise<ProjectPlan> {
  const plan = planProject(target.declared, target, context);
  if (plan.changes.length === 0 || hasErrors(plan)) return plan;
  const [issues, annotated] = await Promise.all([
    preflight(gitlab, target.project, plan.changes, asWriter),
    Promise.all(plan.changes.map((change) => withJobs(change, target.project, ci))),
  ]);
  const changes = annotated.map(({ change }) => change);
  const waiting = waitingRunNotes(changes, gitlab.clock.now());
  return {
    ...plan,
    changes,
    issues: [...issues, ...annotated.flatMap((found) => found.issues), ...plan.issues, ...waiting],
  };
}

/** Plans and checks every project before any is written to. One project's failure is part of the plan. */
export async function buildPlan(
  gitlab: GitLab,
  { targets, failures }: Targets,
  context: PlanContext,
  checks: Checks,
): Promise<Plan> {
  const plans = targets.map((target) =>
    planTarget(gitlab, target, context, checks).catch((error: unknown) => {
      if (error instanceof UserError) return failedPlan(target.project.path, error.message);
      throw error;
    }),
  );
  return [...(await Promise.all(plans)), ...failures.map(({ path, error }) => failedPlan(path, error.message))];
}
