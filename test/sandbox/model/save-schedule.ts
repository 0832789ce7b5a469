import { invalid } from "../http/reply.ts";
import { nextRunAt, readCron } from "./next-run.ts";
import { dictionary } from "./records.ts";
import { isFullRef, resolveRef } from "./refs.ts";
import { duplicates } from "./variables.ts";

const MAX_INPUTS = 20;
const MAX_INPUT_SIZE = 1024;

/** A full ref is not checked for existence, and a short one that names nothing is called ambiguous too. */
function expandRef(project, ref) {
  if (isFullRef(ref)) return ref;
  const matches = resolveRef(project, ref);
  if (matches.length !== 1) throw invalid({ ref: ["is ambiguous"] });
  return matches[0].full;
}

/** Inputs merge by name: those left out stay. */
function mergeInputs(stored, sent) {
  const inputs = dictionary(stored);
  for (const { name, value, destroy } of sent) {
    if (destroy) delete inputs[name];
    else inputs[name] = value;
  }
  return inputs;
}

function cronErrors(gitlab, { cron }) {
  const isUnknownMacro = cron.startsWith("@") && !gitlab.isAtLeast("18.4");
  return [cron === "" && "can't be blank", (isUnknownMacro || !readCron(cron, "UTC")) && "syntax is invalid"];
}

function validate(project, stored, next, sentInputs) {
  const { scheduleLimit } = project.gitlab.settings;
  const repeated = duplicates(sentInputs.filter(({ destroy }) => !destroy).map(({ name }) => name));
  const names = Object.keys(next.inputs);
  const checks = {
    base: [
      !stored &&
        project.schedules.length >= scheduleLimit &&
        `Maximum number of ci pipeline schedules (${scheduleLimit}) exceeded`,
    ],
    description: [!next.description?.trim() && "can't be blank"],
    // A stored cron or zone is taken as valid: GitLab accepts a few oddities that `parseCron` refuses.
    cron: next.cron === stored?.cron ? [] : cronErrors(project.gitlab, next),
    cron_timezone: [next.timezone !== stored?.timezone && !readCron("0 0 * * *", next.timezone) && "syntax is invalid"],
    inputs: [
      names.length > MAX_INPUTS && `exceeds the limit of ${MAX_INPUTS}.`,
      repeated.length > 0 && `have duplicate values (${repeated.join(", ")})`,
    ],
    "inputs.name": [
      names.some((name) => name.trim() === "") && "can't be blank",
      names.some((name) => name.length > 255) && "is too long (maximum is 255 characters)",
    ],
    "inputs.value": [
      names.some((name) => JSON.stringify(next.inputs[name]).length > MAX_INPUT_SIZE) &&
        `exceeds max serialized size: ${MAX_INPUT_SIZE} characters`,
    ],
  };
  const errors = Object.entries(checks)
    .map(([field, texts]) => [field, texts.filter(Boolean)])
    .filter(([, texts]) => texts.length > 0);
  if (errors.length > 0) throw invalid(Object.fromEntries(errors));
}

/** The schedule as it would be saved. Permission comes first, then the ref, and each of those failures comes alone. */
function prepare(access, stored, { inputs, cron_timezone: timezone, ...fields }) {
  const { project } = access;
  const next = { ...stored, ...fields, ...(timezone !== undefined && { timezone }) };
  if (!access.runOn(next.ref ?? "")) {
    const action = stored ? "update" : "create";
    throw invalid({ base: [`The current user is not authorized to ${action} the pipeline schedule`] });
  }
  // Every save expands the stored ref, whether or not one was sent.
  next.ref = expandRef(project, next.ref ?? "");
  next.cron = next.cron?.trim() ?? "";
  const sentInputs = inputs ?? [];
  next.inputs = mergeInputs(stored?.inputs, sentInputs);
  validate(project, stored, next, sentInputs);
  return next;
}

export function createSchedule(access, params) {
  return access.project.addSchedule({ ...prepare(access, undefined, params), owner: access.user.username });
}

export function updateSchedule(access, schedule, params) {
  const { gitlab } = access.project;
  const next = prepare(access, schedule, params);
  const changes = (...fields) => fields.some((field) => next[field] !== schedule[field]);
  // Resuming a schedule leaves a stale `next_run_at`, and inputs live in a table of their own.
  if (changes("cron", "timezone")) next.nextRunAt = nextRunAt(gitlab.settings, next, gitlab.now());
  if (changes("cron", "timezone", "description", "ref", "active")) next.updatedAt = gitlab.now();
  return Object.assign(schedule, next);
}
