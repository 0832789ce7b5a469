import * as z from "zod/mini";
import { isBranchRef, isTagRef, shortRef } from "../schedule/ref.ts";
import type { Project } from "../schedule/schedule.ts";
import type { GitLab } from "./client.ts";
import { failureOf, orUndefined } from "./error.ts";

export interface Ref {
  kind: "branch" | "tag";
  name: string;
  /** Protected, and not plainly open to the caller. */
  guarded: boolean;
}

/** Who may push or merge to a protected branch, or create a protected tag. */
export interface Grant {
  role: number | undefined;
  userId: number | undefined;
  toGroup: boolean;
}

const flag = z.nullish(z.boolean());
const number = z.nullish(z.number());
const wireRef = z.object({
  protected: flag,
  can_push: flag,
  developers_can_merge: flag,
});
const grants = z.optional(z.array(z.object({ access_level: number, user_id: number, group_id: number })));
const protection = z.object({
  id: z.optional(z.number()),
  name: z.string(),
  push_access_levels: grants,
  merge_access_levels: grants,
  create_access_levels: grants,
});

function readRef(gitlab: GitLab, { id }: Project, kind: Ref["kind"], name: string): Promise<Ref[]> {
  return gitlab
    .rest(wireRef, (rest) => (kind === "branch" ? rest.branches : rest.tags).show(id, name))
    .catch(orUndefined(404))
    .then((wire) => {
      if (!wire) return [];
      return [
        {
          kind,
          name,

          guarded: wire.protected === true && (kind === "tag" || wire.can_push === false) && !wire.developers_can_merge,
        },
      ];
    });
}

/** What a ref names: nothing, a branch, a tag or, for a short name, both. Undefined if the token may not read code. */
export async function findRefs(gitlab: GitLab, project: Project, ref: string): Promise<Ref[] | undefined> {
  const kinds = isTagRef(ref)
    ? (["tag"] as const)
    : isBranchRef(ref)
      ? (["branch"] as const)
      : (["branch", "tag"] as const);
  return (
    await Promise.all(kinds.map((kind) => readRef(gitlab, project, kind, shortRef(ref)))).catch(orUndefined(403))
  )?.flat();
}

/** For commands that only read: `apply` must look again after its question. */
export const findRefsOnce = (gitlab: GitLab, project: Project, ref: string): Promise<Ref[] | undefined> =>
  gitlab.once(`ref ${project.id} ${ref}`, () => findRefs(gitlab, project, ref));

/** Undefined if the rules may not be read, or are set on a group. A server that has no such list grants nothing by it. */
export async function readGrants(gitlab: GitLab, { id }: Project, { kind, name }: Ref): Promise<Grant[] | undefined> {
  const rules = await gitlab.once(`protected ${kind} ${id}`, () =>
    gitlab
      .pages(protection, (rest, page) =>
        kind === "branch" ? rest.protectedBranches.all(id, page) : rest.protectedTags.all(id, page),
      )
      .catch((error: unknown) => (failureOf(error).status === 404 ? null : orUndefined(403)(error))),
  );
  if (rules === null) return kind === "branch" ? [] : undefined;
  const matching = rules?.filter((rule) =>
    new RegExp(
      `^${rule.name
        .split("*")
        .map((part) => RegExp.escape(part))
        .join(".*")}$`,
    ).test(name),
  );
  if (!matching?.length) return undefined;
  return matching
    .flatMap((rule) =>
      [rule.push_access_levels, rule.merge_access_levels, rule.create_access_levels].flatMap((list) => list ?? []),
    )
    .map(({ access_level, user_id, group_id }) => ({
      role: user_id || group_id ? undefined : access_level || undefined,
      userId: user_id ?? undefined,
      toGroup: Boolean(group_id),
    }));
}

export async function readBranchHead(gitlab: GitLab, project: string, branch: string): Promise<string> {
  const shape = z.object({ commit: z.object({ id: z.string() }) });
  return (await gitlab.rest(shape, (rest) => rest.branches.show(project, branch))).commit.id;
}
