import * as z from "zod/mini";
import type { User } from "../schedule/schedule.ts";
import type { GitLab } from "./client.ts";
import { createOnce } from "./create-once.ts";

export interface MergeRequest {
  project: string;
  iid: number;
}

const note = z.object({ id: z.number(), body: z.nullish(z.string()), author: z.nullish(z.object({ id: z.number() })) });

/** Keeps one comment of the caller's, known by its first line, up to date. */
export async function upsertComment(
  gitlab: GitLab,
  { project, iid }: MergeRequest,
  caller: User,
  marker: string,
  text: string,
): Promise<void> {
  const body = `${marker}\n${text}`.trimEnd();
  const isOurs = (found: z.infer<typeof note>) =>
    found.author?.id === caller.id && found.body?.startsWith(marker) === true;
  const find = async () =>
    (
      await gitlab.pages(
        note,
        (rest, page) => rest.notes.all(project, iid, page),
        (page) => page.some(isOurs),
      )
    ).find(isOurs);

  const existing = await find();
  if (!existing)
    await createOnce(gitlab.clock, () => gitlab.send((rest) => rest.notes.create(project, iid, body)), find);
  else if (existing.body !== body) await gitlab.send((rest) => rest.notes.edit(project, iid, existing.id, { body }));
}
