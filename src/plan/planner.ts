import { UserError } from "../errors.ts";
import { readMark, scheduleId } from "../schedule/identity.ts";
import { branchRef } from "../schedule/ref.ts";
import type { DeclaredSchedule, LiveProject, Project } from "../schedule/schedule.ts";
import { diffSchedule } from "./diff.ts";
import { guardPlan } from "./guards.ts";
import { matchSchedules, type Placed } from "./match.ts";
import type { Change, Issue, PlanContext, ProjectPlan, Unchanged } from "./plan.ts";

export function withDefaultRef(schedule: DeclaredSchedule, { path, defaultBranch }: Project): Placed {
  const ref = schedule.ref ?? (defaultBranch && branchRef(defaultBranch));
  if (ref) return { ...schedule, ref };
  throw new UserError(`${path} has no default branch that this token can see. Push a first commit, or set \`ref\`.`);
}

export function planProject(
  declared: readonly DeclaredSchedule[],
  { project, schedules }: LiveProject,
  context: PlanContext,
): ProjectPlan {
  const placed = declared.map((schedule) => withDefaultRef(schedule, project));
  const { matches, refusals, leftovers, unmanaged } = matchSchedules(placed, schedules, context);

  const changes: Change[] = [];
  const unchanged: Unchanged[] = [];
  for (const schedule of placed.filter(({ name }) => !refusals.has(name))) {
    const match = matches.get(schedule.name);
    const change = diffSchedule(schedule, match, context);
    if (change) changes.push(change);
    else if (match) unchanged.push({ declared: schedule, live: match.live });
  }

  const seen = new Set(matches.values().map(({ live }) => readMark(live)?.id));
  for (const { name } of declared) seen.add(scheduleId(context.file, name));
  for (const { live, mark } of leftovers) {
    changes.push({ action: "delete", name: mark.name, live, duplicate: seen.has(mark.id) });
    seen.add(mark.id);
  }

  const issues = [...refusals.values()].map((message): Issue => ({ level: "error", message }));
  const plan = { path: project.path, project, changes, unchanged, unmanaged, issues };
  return { ...plan, issues: [...issues, ...guardPlan(plan, schedules, context)] };
}
