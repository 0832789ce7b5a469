import { sameCron } from "../cron/cron.ts";
import { sameZone } from "../cron/zone.ts";
import { ID_VARIABLE, markedDescription, readMark, scheduleId, updatingDescription } from "../schedule/identity.ts";
import { sameRef } from "../schedule/ref.ts";
import {
  type DeclaredParameter,
  type DeclaredSchedule,
  type LiveSchedule,
  PARAMETER_GROUPS,
  type ParameterGroup,
  type ParameterValue,
  sameValue,
  type ScheduleSpec,
  SPEC_FIELDS,
} from "../schedule/schedule.ts";
import type { Match, Placed } from "./match.ts";
import type { Create, ParameterChange, PlanContext, Update } from "./plan.ts";

/** The `keep` values that GitLab lacks. Those that the token cannot read are never called missing. */
export function missingKept(
  declared: DeclaredSchedule,
  live: LiveSchedule | undefined,
): { group: ParameterGroup; key: string }[] {
  return PARAMETER_GROUPS.flatMap((group) =>
    [...declared[group]]
      .filter(([key, { source }]) => source === "keep" && (!live || live[group]?.has(key) === false))
      .map(([key]) => ({ group, key })),
  );
}

function targetOf(declared: Placed, live: LiveSchedule | undefined, { file }: PlanContext): ScheduleSpec {
  const { name, description, cron, timezone, ref } = declared;
  const wanted =
    declared.active === "keep" ? !live || live.active || readMark(live)?.updating === true : declared.active;
  const held = wanted && missingKept(declared, live).length > 0;
  // With `active: keep`, only the mark remembers that this pause is ours to end.
  const marked =
    held && declared.active === "keep"
      ? updatingDescription(scheduleId(file, name), description)
      : markedDescription(file, name, description);
  return { description: marked, cron, timezone, ref, active: wanted && !held };
}

export function resolveParameter(
  parameter: DeclaredParameter,
  secret: PlanContext["secret"],
): ParameterValue | undefined {
  if (parameter.source === "keep") return undefined;
  const value = parameter.source === "file" ? parameter.value : secret(parameter.name);
  return value === undefined ? undefined : { value, type: parameter.type };
}

function diffGroup(
  group: ParameterGroup,
  schedule: Placed,
  live: LiveSchedule | undefined,
  { file, secret }: PlanContext,
): ParameterChange[] {
  if (live && !live[group]) return [];
  const wanted = new Map(schedule[group]);
  if (group === "variables" && file.marker === "variable") {
    wanted.set(ID_VARIABLE, { source: "file", value: scheduleId(file, schedule.name), type: "env_var" });
  }
  const keys = new Set([...wanted.keys(), ...(live?.[group]?.keys() ?? [])]);
  return [...keys].flatMap((key) => {
    const [declared, before] = [wanted.get(key), live?.[group]?.get(key)];
    const after = declared && resolveParameter(declared, secret);
    const same = before && declared && (!after || sameValue(after, before));
    // An old mark that GitLab won't delete must not show as a change for ever.
    const oldMark = group === "variables" && key === ID_VARIABLE && !declared;
    return same || oldMark || declared?.source === "keep" ? [] : { group, key, before, declared, after };
  });
}

function changedFields(target: ScheduleSpec, live: LiveSchedule): (keyof ScheduleSpec)[] {
  const same = {
    description: target.description === live.description,
    cron: sameCron(target.cron, live.cron),
    timezone: sameZone(target.timezone, live.timezone),
    ref: sameRef(target.ref, live.ref),
    active: target.active === live.active,
  };
  return SPEC_FIELDS.filter((field) => !same[field]);
}

function ownerDiffers({ owner, variables }: LiveSchedule, writes: boolean, { file, caller }: PlanContext): boolean {
  if (file.runAs) return owner?.username.toLowerCase() !== file.runAs.toLowerCase();
  // A token that cannot read the variables is not the one that will apply.
  return writes && variables !== undefined && owner?.id !== caller.id;
}

/** Undefined if the live schedule is as declared. */
export function diffSchedule(
  declared: Placed,
  match: Match | undefined,
  context: PlanContext,
): Create | Update | undefined {
  const target = targetOf(declared, match?.live, context);
  const parameters = PARAMETER_GROUPS.flatMap((group) => diffGroup(group, declared, match?.live, context));
  const write = { name: declared.name, id: scheduleId(context.file, declared.name), declared, target, parameters };
  if (!match) return { action: "create", ...write };

  const fields = changedFields(target, match.live);
  const writes = fields.length + parameters.length > 0;
  const takesOwnership = ownerDiffers(match.live, writes, context);
  return writes || takesOwnership ? { action: "update", ...write, ...match, fields, takesOwnership } : undefined;
}
