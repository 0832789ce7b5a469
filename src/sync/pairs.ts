import { diffSchedule } from "../plan/diff.ts";
import { matchSchedules } from "../plan/match.ts";
import type { PlanContext, Update } from "../plan/plan.ts";
import { withDefaultRef } from "../plan/planner.ts";
import { type Subject, subjectOf } from "../runs/subject.ts";
import { scheduleId } from "../schedule/identity.ts";
import type { LiveSchedule } from "../schedule/schedule.ts";
import type { Target } from "./targets.ts";

export interface Pair {
  subject: Subject;
  /** What `apply` would change in the live schedule. */
  update: Update | undefined;
  /** Why `apply` can neither match nor create it. */
  refusal: string | undefined;
}

/** Each declared schedule with the live one that `apply` would take for it, and the file's schedules that are no longer declared. */
export function pairUp(
  { project, declared, schedules }: Target,
  context: PlanContext,
): { pairs: Pair[]; undeclared: { name: string; live: LiveSchedule }[] } {
  const placed = declared.map((schedule) => withDefaultRef(schedule, project));
  const { matches, refusals, leftovers } = matchSchedules(placed, schedules, context);
  const byId = Map.groupBy(leftovers, ({ mark }) => mark.id);

  const pairs = placed.map((schedule): Pair => {
    const match = matches.get(schedule.name);
    const change = match && diffSchedule(schedule, match, context);
    const ids = [schedule.name, ...schedule.renamedFrom].map((name) => scheduleId(context.file, name));
    const copies = ids.flatMap((id) => byId.get(id) ?? []).map(({ live }) => live);
    return {
      subject: subjectOf(context.file, schedule, match ? [match.live, ...copies] : []),
      update: change?.action === "update" ? change : undefined,
      refusal: refusals.get(schedule.name),
    };
  });
  const claimed = new Set(pairs.flatMap(({ subject }) => subject.copies));
  return {
    pairs,
    undeclared: leftovers.filter(({ live }) => !claimed.has(live)).map(({ live, mark }) => ({ name: mark.name, live })),
  };
}
