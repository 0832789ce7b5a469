import type { JobChanges } from "../jobs/compare.ts";
import type { Change, Create, ParameterChange, Update } from "../plan/plan.ts";
import { ID_VARIABLE, readMark, withoutMark } from "../schedule/identity.ts";
import { shortRef } from "../schedule/ref.ts";
import {
  type ParameterValue,
  PIPELINE_NAME,
  revealText,
  type ScheduleSpec,
  SPEC_FIELDS,
} from "../schedule/schedule.ts";
import { HIDDEN, Secret } from "../schedule/secret.ts";

/* A plan's changes with every value either safe to show or hidden. Text, Markdown and JSON all start from here. */

export interface FieldView {
  /** `cron`, `variables.KEY`, `inputs.name`, `owner`, … */
  field: string;
  /** Null where there was, or will be, nothing. */
  from: string | boolean | null;
  to: string | boolean | null;
}

export interface ChangeView {
  action: Change["action"];
  project: string;
  name: string;
  /** GitLab's id; null for a create. */
  schedule_id: number | null;
  /** What a reviewer should notice: a rename, an adoption, a new owner, a resumed schedule. */
  remarks: string[];
  fields: FieldView[];
  jobs: JobChanges | undefined;
}

export interface ViewOptions {
  showValues: boolean;
  /** Who would become the owner. */
  actor: string;
  /** The file's `env` values, which stay hidden under whatever key GitLab has them. */
  secrets: readonly Secret[];
}

/** A short secret would match inside ordinary words. */
const holds = (text: string, secret: string) => (secret.length < 4 ? text === secret : text.includes(secret));

function parameterView({ group, key, before, declared, after }: ParameterChange, options: ViewOptions): FieldView {
  const typed = (text: string, type: ParameterValue["type"]) => (type === "file" ? `${text} (file)` : text);
  const isPublic = group === "variables" && (key === PIPELINE_NAME || key === ID_VARIABLE);
  const shows = (live: ParameterValue) =>
    declared?.source !== "env" &&
    (isPublic || options.showValues) &&
    !options.secrets.some((secret) => holds(revealText(live), secret.reveal()));
  const from = before ? typed(shows(before) ? revealText(before) : HIDDEN, before.type) : null;
  const field = `${group}.${key}`;
  if (declared?.source === "env") return { field, from, to: typed(`(hidden, from $${declared.name})`, declared.type) };
  return {
    field,
    from,
    to: after ? typed(after.value instanceof Secret ? HIDDEN : revealText(after), after.type) : null,
  };
}

function specValue(spec: ScheduleSpec, field: keyof ScheduleSpec, other?: ScheduleSpec): string | boolean {
  // The prefix or the mark shows only where it is all that differs.
  const short = { ref: shortRef, description: withoutMark, cron: String, timezone: String };
  if (field === "active") return spec.active;
  return other && short[field](other[field]) === short[field](spec[field]) ? spec[field] : short[field](spec[field]);
}

function createFields({ target, parameters }: Create, options: ViewOptions): FieldView[] {
  return [
    ...SPEC_FIELDS.map((field) => ({ field, from: null, to: specValue(target, field) })),
    ...parameters.filter(({ key }) => key !== ID_VARIABLE).map((parameter) => parameterView(parameter, options)),
  ];
}

function updateFields({ live, target, fields, parameters, takesOwnership }: Update, options: ViewOptions): FieldView[] {
  return [
    ...fields.map((field) => ({ field, from: specValue(live, field, target), to: specValue(target, field, live) })),
    ...parameters.map((parameter) => parameterView(parameter, options)),
    ...(takesOwnership ? [{ field: "owner", from: live.owner?.username ?? null, to: options.actor }] : []),
  ];
}

function updateRemarks({ live, target, via, takesOwnership }: Update): string[] {
  const mark = readMark(live);
  const owner = live.owner ? `@${live.owner.username}${live.owner.active ? "" : " (blocked)"}` : "a deleted user";
  return [
    via === "rename" && `renamed from ${mark?.name}`,
    via === "adoption" && `adopts #${live.id}${mark ? `, marked ${mark.id}` : ""}`,
    mark?.updating && "finishes an earlier apply",
    !live.active && target.active && !mark?.updating && "RESUMES a schedule that is paused in GitLab",
    takesOwnership && `takes ownership from ${owner}`,
  ].filter((remark) => typeof remark === "string");
}

export function viewChange(project: string, change: Change, options: ViewOptions): ChangeView {
  const base = { action: change.action, project, name: change.name };
  if (change.action === "create")
    return { ...base, schedule_id: null, remarks: [], fields: createFields(change, options), jobs: change.jobs };
  const existing = { ...base, schedule_id: change.live.id };
  if (change.action === "update")
    return { ...existing, remarks: updateRemarks(change), fields: updateFields(change, options), jobs: change.jobs };
  return {
    ...existing,
    remarks: change.duplicate ? [`a second copy, #${change.live.id}`] : [],
    fields: [],
    jobs: undefined,
  };
}
