import { sameCron } from "../cron/cron.ts";
import { sameZone } from "../cron/zone.ts";
import { belongsTo, ID_VARIABLE, type Mark, readMark, scheduleId, withoutMark } from "../schedule/identity.ts";
import { sameRef } from "../schedule/ref.ts";
import {
  type DeclaredSchedule,
  declaredText,
  type LiveSchedule,
  liveText,
  PARAMETER_GROUPS,
  PIPELINE_NAME,
} from "../schedule/schedule.ts";
import { listSome, quote } from "../text/words.ts";
import type { Create, PlanContext, Update } from "./plan.ts";

/** A declared schedule whose default ref is filled in. */
export type Placed = DeclaredSchedule & { ref: string };

export interface Match {
  live: LiveSchedule;
  via: Update["via"];
}

export interface Matching {
  /** By declared name. */
  matches: ReadonlyMap<string, Match>;
  /** Why a declared schedule can be neither matched nor created, by its name. */
  refusals: ReadonlyMap<string, string>;
  /** This file's schedules that nothing matched: no longer declared, or younger copies. */
  leftovers: readonly { live: LiveSchedule; mark: Mark }[];
  unmanaged: readonly LiveSchedule[];
}

interface Candidate {
  live: LiveSchedule;
  mark: Mark | undefined;
}

type File = PlanContext["file"];

const descriptionOf = ({ live }: Candidate) => withoutMark(live.description);
const label = ({ live }: Candidate) => `#${live.id} ${quote(live.description)}`;
const compatible = (a: string | undefined, b: string | undefined) =>
  a === undefined || b === undefined || a === b.normalize();

const sameTiming = (declared: Placed, live: LiveSchedule) =>
  sameRef(declared.ref, live.ref) && sameCron(declared.cron, live.cron) && sameZone(declared.timezone, live.timezone);

/** Whether a new schedule would start the pipelines that a live one does. */
export const runsTheSame = ({ declared, target }: Create, live: LiveSchedule): boolean =>
  live.active &&
  sameTiming({ ...declared, ref: target.ref }, live) &&
  declaredText(declared.variables, PIPELINE_NAME) === liveText(live.variables, PIPELINE_NAME);

/** A mark that this file may have made before it had a scope or environments, or after. */
const mayBeThisFile = (file: File, mark: Mark | undefined) =>
  mark !== undefined && compatible(mark.scope, file.scope) && compatible(mark.environment, file.environment);

const isOtherEnvironment = (file: File, { scope, environment }: Mark) =>
  compatible(scope, file.scope) &&
  file.environments.some((name) => name !== file.environment && name.normalize() === environment);

/** What adopting would silently remove. */
function unmentioned(declared: DeclaredSchedule, live: LiveSchedule): string[] {
  return PARAMETER_GROUPS.flatMap((group) =>
    [...(live[group]?.keys() ?? [])].filter(
      (key) => key !== ID_VARIABLE && !declared[group].has(key) && !declared.dropped[group].has(key),
    ),
  );
}

/** Pairs declared schedules with live ones. Each rule is tried for all schedules before the next is tried for any. */
export function matchSchedules(
  declared: readonly Placed[],
  lives: readonly LiveSchedule[],
  { file, adopt }: Pick<PlanContext, "file" | "adopt">,
): Matching {
  const candidates = lives.map((live): Candidate => ({ live, mark: readMark(live) }));
  const ids = new Set(declared.map(({ name }) => scheduleId(file, name)));
  const own = candidates.filter(({ mark }) => belongsTo(file, mark));
  const undeclared = own.filter(({ mark }) => !ids.has(mark?.id ?? ""));
  const foreign = candidates.filter(
    ({ mark }) => mark && scheduleId(file, mark.name) !== mark.id && !isOtherEnvironment(file, mark),
  );
  const unmarked = candidates.filter(({ mark, live }) => !mark && live.variables);
  const unreadable = candidates.filter(({ mark, live }) => !mark && !live.variables);

  const matches = new Map<string, Match>();
  const refusals = new Map<string, string>();
  const taken = new Set<LiveSchedule>();

  function index(pool: readonly Candidate[], key: (candidate: Candidate) => string | undefined) {
    const groups = Map.groupBy(pool, key);
    return (...values: readonly string[]) =>
      values.flatMap((value) => groups.get(value) ?? []).filter(({ live }) => !taken.has(live));
  }

  /** Takes the first schedule that a rule finds, unless `refuse` objects. */
  function tryRule(
    via: Match["via"],
    find: (schedule: Placed) => Candidate[],
    refuse?: (schedule: Placed, found: Candidate[]) => string | undefined,
  ) {
    for (const schedule of declared) {
      if (matches.has(schedule.name) || refusals.has(schedule.name)) continue;
      const found = find(schedule);
      const live = found[0]?.live;
      if (!live) continue;
      const refusal = refuse?.(schedule, found);
      if (refusal) refusals.set(schedule.name, refusal);
      else {
        matches.set(schedule.name, { live, via });
        taken.add(live);
      }
    }
  }

  function refuseAdoption(schedule: Placed, found: Candidate[]): string | undefined {
    if (found.length > 1) {
      return `${quote(schedule.name)} could adopt any of ${listSome(found.map(label))}. In GitLab, delete the extra ones or give each its own description.`;
    }
    const lost = found.flatMap(({ live }) => unmentioned(schedule, live));
    if (lost.length === 0) return undefined;
    return `Adopting ${found.map(label).join()} as ${quote(schedule.name)} would drop ${listSome(lost, 20)}. Declare each, as \`{ keep: true }\` to leave it alone or \`null\` to drop it.`;
  }

  const refuseForeign = (schedule: Placed, found: Candidate[]) =>
    adopt
      ? refuseAdoption(schedule, found)
      : `${quote(schedule.name)} would run beside ${listSome(found.map((other) => `${label(other)}, marked ${quote(other.mark?.id ?? "")}`))}. If that is this schedule from before a change of scope or environment, pass --adopt to re-mark it; if not, give this one another name and description.`;

  const byId = index(own, ({ mark }) => mark?.id);
  const undeclaredByDescription = index(undeclared, descriptionOf);
  const unmarkedByDescription = index(unmarked, descriptionOf);
  const unmarkedByPipeline = index(unmarked, ({ live }) => liveText(live.variables, PIPELINE_NAME) || undefined);
  const unreadableByDescription = index(unreadable, descriptionOf);
  const foreignByName = index(
    foreign.filter(({ mark }) => mayBeThisFile(file, mark)),
    ({ mark }) => mark?.name,
  );
  const foreignByDescription = index(foreign, descriptionOf);

  tryRule("id", ({ name }) => byId(scheduleId(file, name)));
  tryRule("rename", ({ renamedFrom }) => byId(...renamedFrom.map((name) => scheduleId(file, name))));
  tryRule("rename", ({ description }) => undeclaredByDescription(description));
  tryRule("adoption", ({ description }) => unmarkedByDescription(description), refuseAdoption);
  tryRule(
    "adoption",
    (schedule) =>
      unmarkedByPipeline(declaredText(schedule.variables, PIPELINE_NAME) ?? "").filter(({ live }) =>
        sameTiming(schedule, live),
      ),
    refuseAdoption,
  );
  // Without variables there are no marks to go by, and environments may share a description.
  tryRule("description", (schedule) =>
    unreadableByDescription(schedule.description).filter(({ live }) => sameTiming(schedule, live)),
  );
  tryRule("description", ({ description, renamedFrom }) => unreadableByDescription(description, ...renamedFrom));
  tryRule(
    "adoption",
    ({ name, renamedFrom }) => foreignByName(...[name, ...renamedFrom].map((text) => text.normalize())),
    refuseForeign,
  );
  tryRule("adoption", ({ description }) => foreignByDescription(description), refuseForeign);

  const rest = candidates.filter(({ live }) => !taken.has(live));
  return {
    matches,
    refusals,
    leftovers: rest.flatMap(({ live, mark }) => (belongsTo(file, mark) ? { live, mark } : [])),
    unmanaged: rest.filter(({ mark }) => !belongsTo(file, mark)).map(({ live }) => live),
  };
}
