import * as z from "zod/mini";
import type { ParameterValue, Project, ScheduleSpec } from "../schedule/schedule.ts";
import type { GitLab } from "./client.ts";
import { createOnce } from "./create-once.ts";
import { failureOf, orUndefined } from "./error.ts";
import { listSchedules, readSchedule } from "./read-rest.ts";

export interface ScheduleFields extends Partial<ScheduleSpec> {
  /** Undefined removes an input. Those not listed stay. */
  inputs?: ReadonlyMap<string, ParameterValue | undefined>;
}

/** gitbeaker's types know neither `inputs` nor `Secret`; both pass through it to the transport. */
function wireFields({ timezone, inputs, ...fields }: ScheduleFields): object {
  const entries = [...(inputs ?? [])].map(([name, input]) =>
    input ? { name, value: input.value } : { name, destroy: true },
  );
  return { ...fields, cronTimezone: timezone, inputs: entries.length > 0 ? entries : undefined };
}

/** Returns the new id. The description must be unique, because a create whose reply is lost is looked for by it. */
export function createSchedule(
  gitlab: GitLab,
  project: Project,
  fields: ScheduleSpec & ScheduleFields,
): Promise<number> {
  const { description, ref, cron } = fields;
  const created = z.object({ id: z.number() });
  return createOnce(
    gitlab.clock,
    async () =>
      (
        await gitlab.rest(created, (rest) =>
          rest.schedules.create(project.id, description, ref, cron, wireFields(fields)),
        )
      ).id,
    async () => (await listSchedules(gitlab, project)).find((live) => live.description === description)?.id,
  );
}

/** The writes to one existing schedule. Each may be repeated, and counts as done if it turns out to have landed. */
export function scheduleWriter(gitlab: GitLab, place: Project, id: number) {
  const project = place.id;
  const putVariable = (method: "create" | "edit", key: string, { value, type }: ParameterValue) =>
    gitlab.send((rest) => rest.scheduleVariables[method](project, id, key, value as string, { variableType: type }));

  return {
    read: () => readSchedule(gitlab, place, id),
    edit: (fields: ScheduleFields) => gitlab.send((rest) => rest.schedules.edit(project, id, wireFields(fields))),
    takeOwnership: () => gitlab.send((rest) => rest.schedules.takeOwnership(project, id)),
    remove: () => gitlab.send((rest) => rest.schedules.remove(project, id)).catch(orUndefined(404)),
    removeVariable: (key: string) =>
      gitlab.send((rest) => rest.scheduleVariables.remove(project, id, key)).catch(orUndefined(404)),
    changeVariable: (key: string, variable: ParameterValue) => putVariable("edit", key, variable),
    /** "Already taken" is our own lost attempt or someone else's variable; setting the value is right for both. */
    addVariable: (key: string, variable: ParameterValue) =>
      putVariable("create", key, variable).catch(async (error: unknown) => {
        if (!failureOf(error).fields?.includes("key")) throw error;
        if ((await putVariable("edit", key, variable).catch(orUndefined(404))) === undefined) throw error;
      }),
    /** Not repeatable: the transport sends it once. */
    play: () => gitlab.send((rest) => rest.schedules.run(project, id)),
  };
}

export type ScheduleWriter = ReturnType<typeof scheduleWriter>;
