import { sameCron } from "../cron/cron.ts";
import { hasDescriptionMark, hasLastingMark, ID_VARIABLE, readMark } from "../schedule/identity.ts";
import { sameRef } from "../schedule/ref.ts";
import {
  type DeclaredSchedule,
  INPUT_LIMIT,
  type LiveSchedule,
  overflowsInput,
  PARAMETER_GROUPS,
  PIPELINE_NAME,
} from "../schedule/schedule.ts";
import { listSome, plural, quote } from "../text/words.ts";
import { missingKept } from "./diff.ts";
import type { Create, Delete, Issue, PlanContext, ProjectPlan } from "./plan.ts";

interface Facts extends PlanContext {
  plan: ProjectPlan;
  /** Each declared schedule with its live one, if it has one. */
  pairs: readonly { declared: DeclaredSchedule; live?: LiveSchedule }[];
  lives: readonly LiveSchedule[];
  /** Without younger copies, whose schedule stays. */
  deletes: readonly Delete[];
}

type Guard = (facts: Facts) => Issue[];

const error = (message: string): Issue => ({ level: "error", message });
const blocker = (message: string): Issue => ({ level: "blocker", message });
const note = (message: string): Issue => ({ level: "note", message });

const archived: Guard = ({ plan }) => {
  if (!plan.project?.archived) return [];
  const message =
    "The project is archived, so its schedules neither run nor can be changed. Unarchive it, or remove it from the file.";
  return [plan.changes.length > 0 ? error(message) : blocker(message)];
};

const unreadableVariables: Guard = ({ lives, plan }) => {
  const unreadable = lives.filter(({ variables }) => !variables);
  if (unreadable.length === 0 || plan.project?.archived) return [];
  const effect = unreadable.every(({ description }) => hasDescriptionMark(description))
    ? "so variables and inputs"
    : "so matching went by description, and variables and deletions";
  return [
    blocker(
      `This token cannot read the variables of ${plural(unreadable.length, "schedule")}, ${effect} were not compared. Applying needs a Maintainer's token.`,
    ),
  ];
};

const unsetEnvironment: Guard = ({ pairs, secret }) =>
  pairs.flatMap(({ declared }) =>
    PARAMETER_GROUPS.flatMap((group) => [...declared[group]]).flatMap(([key, parameter]) =>
      parameter.source === "env" && !secret(parameter.name)
        ? blocker(
            `${key} of ${quote(declared.name)} was not compared: the environment variable ${parameter.name} is unset or empty. Applying needs it.`,
          )
        : [],
    ),
  );

/** `validate` has judged the inputs typed in the file. */
const longInputs: Guard = ({ pairs, secret }) =>
  pairs.flatMap(({ declared }) =>
    [...declared.inputs].flatMap(([key, input]) =>
      input.source === "env" && overflowsInput(secret(input.name)?.reveal() ?? "")
        ? error(
            `${key} of ${quote(declared.name)} is too long in the environment variable ${input.name}. ${INPUT_LIMIT}`,
          )
        : [],
    ),
  );

const massDeletion: Guard = ({ deletes, pairs, allowMassDelete }) => {
  const total = deletes.length + pairs.filter(({ live }) => live && (!live.variables || readMark(live))).length;
  if (allowMassDelete || deletes.length <= 1 || deletes.length * 2 <= total) return [];
  return [
    blocker(
      `This deletes ${deletes.length} of the file's ${total} schedules. If that is meant, apply with --allow-mass-delete.`,
    ),
  ];
};

const keptValues: Guard = ({ pairs, plan }) =>
  pairs.flatMap(({ declared, live }) =>
    missingKept(declared, live).map(({ group, key }) => {
      const holder = plan.changes.find((change) => change.action === "delete" && change.live[group]?.has(key));
      if (holder?.action === "delete" && holder.duplicate && live) {
        return error(
          `${quote(declared.name)} keeps ${key}, and the value is in the copy #${holder.live.id}, which would be deleted. Set it on #${live.id} first.`,
        );
      }
      if (holder) {
        return error(
          `${quote(declared.name)} keeps ${key}, and the value is in ${quote(holder.name)}, which would be deleted. If this is a rename, add \`renamed_from: ${holder.name}\`; if not, declare both until ${key} is set.`,
        );
      }
      return note(
        `${quote(declared.name)} ${live?.active ? "is paused" : "stays inactive"} until GitLab has ${key}. Set it in ${plan.path} under Build > Pipeline schedules > Edit, then apply again.`,
      );
    }),
  );

const markerSwitch: Guard = ({ pairs, file }) =>
  pairs.flatMap(({ declared, live }) => {
    if (file.marker !== "description" || !live?.variables?.has(ID_VARIABLE) || !live.variables.has(PIPELINE_NAME))
      return [];
    const switched = hasLastingMark(live.description);
    if (switched || declared.variables.has(PIPELINE_NAME) || declared.dropped.variables.has(PIPELINE_NAME)) return [];
    return error(
      `With \`marker: description\`, ${quote(declared.name)} would lose its ${PIPELINE_NAME}. Declare the variable, or drop it with \`${PIPELINE_NAME}: null\`.`,
    );
  });

const lostOwners: Guard = ({ plan }) =>
  [
    ...plan.unchanged,
    ...plan.changes.flatMap((change) => (change.action === "update" && !change.takesOwnership ? change : [])),
  ].flatMap(({ declared, live: { owner } }) => {
    if (owner?.active) return [];
    const state = owner ? `@${owner.username}, is blocked` : "no longer exists";
    return note(
      `The owner of ${quote(declared.name)}${owner ? "," : ""} ${state}, so it will not run. Set \`run_as\` and apply, to take it over.`,
    );
  });

const possibleRenames: Guard = ({ plan, deletes }) => {
  const creates = plan.changes.filter((change): change is Create => change.action === "create");
  return deletes.slice(0, 20).flatMap(({ name, live }) => {
    const alike = creates.filter(({ target }) => sameCron(target.cron, live.cron) && sameRef(target.ref, live.ref));
    if (alike.length === 0) return [];
    return note(
      `If ${listSome(
        alike.map((create) => quote(create.name)),
        3,
      )} replaces ${quote(name)}, add \`renamed_from: ${name}\` to keep its run history.`,
    );
  });
};

const GUARDS = [
  archived,
  unreadableVariables,
  unsetEnvironment,
  longInputs,
  massDeletion,
  keptValues,
  markerSwitch,
  lostOwners,
  possibleRenames,
];

/** What can be said about a project's plan without asking GitLab anything more. */
export function guardPlan(plan: ProjectPlan, lives: readonly LiveSchedule[], context: PlanContext): Issue[] {
  const pairs = [...plan.changes.filter((change) => change.action !== "delete"), ...plan.unchanged];
  const deletes = plan.changes.filter((change): change is Delete => change.action === "delete" && !change.duplicate);
  return GUARDS.flatMap((guard) => guard({ ...context, plan, pairs, lives, deletes }));
}
