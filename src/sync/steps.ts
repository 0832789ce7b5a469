import type { ScheduleFields } from "../gitlab/schedule-writes.ts";
import type { Create, ParameterChange, Update } from "../plan/plan.ts";
import {
  hasDescriptionMark,
  hasLastingMark,
  ID_VARIABLE,
  readMark,
  updatingDescription,
} from "../schedule/identity.ts";
import type { ParameterValue, ScheduleSpec } from "../schedule/schedule.ts";

export type Write =
  | { kind: "edit"; fields: ScheduleFields }
  | { kind: "addVariable" | "changeVariable"; key: string; variable: ParameterValue }
  | { kind: "removeVariable"; key: string };

export interface Step {
  write: Write;
  undo: Write;
  /** If GitLab refuses it, go on without it. */
  optional?: true;
}

/** Stages run in order; the steps of one stage do not depend on each other. */
export type Stages = Step[][];

function variableWrite(key: string, from: ParameterValue | undefined, to: ParameterValue | undefined): Write {
  return to ? { kind: from ? "changeVariable" : "addVariable", key, variable: to } : { kind: "removeVariable", key };
}

const variableStep = ({ key, before, after }: Pick<ParameterChange, "key" | "before" | "after">): Step => ({
  write: variableWrite(key, before, after),
  undo: variableWrite(key, after, before),
});

const editStep = (to: ScheduleFields, from: ScheduleFields): Step => ({
  write: { kind: "edit", fields: to },
  undo: { kind: "edit", fields: from },
});

const inputsOf = ({ parameters }: Create | Update, side: "before" | "after") =>
  new Map(parameters.filter(({ group }) => group === "inputs").map((change) => [change.key, change[side]]));

const variablesOf = ({ parameters }: Create | Update) => parameters.filter(({ group }) => group === "variables");

/** Inactive, and marked in the description: the one field that every first write can carry. */
const paused = ({ id, declared }: Create | Update) => ({
  description: updatingDescription(id, declared.description),
  active: false,
});

const finished = ({ target: { description, active } }: Create | Update) => ({ description, active });

export function createSteps(change: Create): { first: ScheduleSpec & ScheduleFields; stages: Stages } {
  return {
    first: { ...change.target, ...paused(change), inputs: inputsOf(change, "after") },
    stages: [variablesOf(change).map(variableStep), [editStep(finished(change), paused(change))]],
  };
}

/** After a switch to `marker: description`. A project that forbids variables forbids deleting one too. */
function oldMarkSteps({ live, target }: Update): Step[] {
  const before = live.variables?.get(ID_VARIABLE);
  const switching = hasLastingMark(target.description) && !hasLastingMark(live.description);
  if (!before || !switching) return [];
  return [{ ...variableStep({ key: ID_VARIABLE, before, after: undefined }), optional: true }];
}

export function updateSteps(change: Update): Stages {
  const { live, target, fields } = change;
  const pick = (spec: ScheduleSpec): ScheduleFields => Object.fromEntries(fields.map((field) => [field, spec[field]]));
  const to = { ...pick(target), inputs: inputsOf(change, "after") };
  const from = { ...pick(live), inputs: inputsOf(change, "before") };
  const edit = fields.length + to.inputs.size > 0 ? [editStep(to, from)] : [];
  const variables = [...variablesOf(change).map(variableStep), ...oldMarkSteps(change)];
  if (edit.length + variables.length <= 1) return [[...edit, ...variables]];

  // Paused by a person and staying so: our mark would make that pause ours. The new id is written first instead.
  if (!live.active && !target.active && !readMark(live)?.updating) {
    if (hasDescriptionMark(target.description)) return [edit, variables];
    const isMark = ({ write }: Step) => write.kind !== "edit" && write.key === ID_VARIABLE;
    return [variables.filter(isMark), variables.filter((step) => !isMark(step)), edit];
  }

  // The fields go with the pause: GitLab checks the stored ref on every edit, and the old one may be gone.
  const pause = editStep({ ...to, ...paused(change) }, { ...from, description: live.description, active: live.active });
  return [[pause], variables, [editStep(finished(change), paused(change))]];
}
