import * as z from "zod/mini";
import { liveRef } from "../schedule/ref.ts";
import type { LiveProject, LiveSchedule, Project } from "../schedule/schedule.ts";
import type { GitLab } from "./client.ts";
import { orUndefined } from "./error.ts";
import { liveInputs, liveParameters, wholeSeconds, wireInput } from "./live.ts";
import { readProject } from "./projects.ts";

const text = z.nullish(z.string());

const wireSchedule = z.object({
  id: z.number(),
  description: text,
  ref: text,
  cron: z.string(),
  cron_timezone: text,
  active: z.nullable(z.boolean()),
  next_run_at: z.nullish(wholeSeconds),
  created_at: wholeSeconds,
  updated_at: wholeSeconds,
  owner: z.nullish(z.object({ id: z.number(), username: z.string(), state: text })),
  // Left out, with a 200, when the token may not read them.
  variables: z.nullish(z.array(z.object({ key: z.string(), value: text, variable_type: text }))),
  inputs: z.nullish(z.array(wireInput)),
});

function toLive(wire: z.infer<typeof wireSchedule>): LiveSchedule {
  const { owner, variables } = wire;
  // Before 17.11 there is no `inputs` key at all.
  const inputs = wire.inputs ?? (variables && []);
  return {
    id: wire.id,
    description: wire.description ?? "",
    cron: wire.cron,
    timezone: wire.cron_timezone ?? "UTC",
    ref: liveRef(wire.ref ?? ""),
    active: wire.active === true,
    owner: owner
      ? { id: owner.id, username: owner.username, active: (owner.state ?? "active") === "active" }
      : undefined,
    nextRunAt: wire.next_run_at ?? undefined,
    createdAt: wire.created_at,
    updatedAt: wire.updated_at,
    variables: variables
      ? liveParameters(variables.map(({ key, value, variable_type }) => ({ key, value, type: variable_type })))
      : undefined,
    inputs: inputs ? liveInputs(inputs) : undefined,
  };
}

/** Oldest first, without variables. */
export async function listSchedules(gitlab: GitLab, { id }: Project): Promise<LiveSchedule[]> {
  const listed = await gitlab.pages(wireSchedule, (rest, page) => rest.schedules.all(id, page));
  return listed.map(toLive).sort((a, b) => a.id - b.id);
}

export const readSchedule = async (gitlab: GitLab, project: Project, id: number): Promise<LiveSchedule> =>
  toLive(await gitlab.rest(wireSchedule, (rest) => rest.schedules.show(project.id, id)));

/** Variables show only in a schedule's own page, so this takes a request for each. */
export async function readByRest(gitlab: GitLab, path: string): Promise<LiveProject> {
  const project = await readProject(gitlab, path);
  const listed = await listSchedules(gitlab, project);
  const details = await Promise.all(listed.map(({ id }) => readSchedule(gitlab, project, id).catch(orUndefined(404))));
  // A 404 is a schedule that has just been deleted, or one that this token may only list.
  const still = new Set((details.includes(undefined) ? await listSchedules(gitlab, project) : []).map(({ id }) => id));
  return { project, schedules: listed.flatMap((live, index) => details[index] ?? (still.has(live.id) ? live : [])) };
}
