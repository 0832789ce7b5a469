import { UserError } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { failedPlan, hasErrors, type Plan, type PlanContext, type ProjectPlan } from "../plan/plan.ts";
import { planProject } from "../plan/planner.ts";
import type { CiSource } from "./job-changes.ts";
import type { Target, Targets } from "./targets.ts";

interface Checks {
  asWriter: boolean;
  ci: CiSource;
}

async function planTarget(
  gitlab: GitLab,
  target: Target,
  context: PlanContext,
  { asWriter, ci }: Checks,
): Promise<ProjectPlan> {
  const plan = planProject(target.declared, target, context);
  if (plan.changes.length === 0 || hasErrors(plan)) return plan;
  // Only a plan with changes pays for this code, and for these requests.
  const [{ preflight }, { withJobChanges }] = await Promise.all([import("./preflight.ts"), import("./job-changes.ts")]);
  const [issues, annotated] = await Promise.all([
    preflight(gitlab, target.project, plan.changes, asWriter),
    withJobChanges(plan, target, context, ci),
  ]);
  return { ...annotated, issues: [...issues, ...annotated.issues] };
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
