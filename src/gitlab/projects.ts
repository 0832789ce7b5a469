import * as z from "zod/mini";
import type { Project } from "../schedule/schedule.ts";
import type { GitLab } from "./client.ts";
import { orUndefined } from "./error.ts";

export const ROLES = { developer: 30, maintainer: 40, owner: 50, no_one_allowed: Infinity };

export interface ProjectAccess {
  /** The caller's role is at least this; one that comes from a group the project is shared with does not show. */
  role: number | undefined;
  /** The role needed to set pipeline variables. Only Maintainers are told. */
  variablesRole: number | undefined;
}

const membership = z.nullish(z.object({ access_level: z.number() }));

const wireProject = z.object({
  id: z.number(),
  path_with_namespace: z.string(),
  default_branch: z.nullish(z.string()),
  archived: z.nullish(z.boolean()),
  permissions: z.nullish(z.object({ project_access: membership, group_access: membership })),
  ci_pipeline_variables_minimum_override_role: z.nullish(z.string()),
  restrict_user_defined_variables: z.nullish(z.boolean()),
});

export async function readProject(gitlab: GitLab, path: string | number): Promise<Project> {
  const wire = await gitlab.rest(wireProject, (rest) => rest.projects.show(path));
  return {
    id: wire.id,
    path: wire.path_with_namespace,
    defaultBranch: wire.default_branch ?? undefined,
    archived: wire.archived === true,
  };
}

export async function readAccess(gitlab: GitLab, { id }: Project): Promise<ProjectAccess> {
  const wire = await gitlab.rest(wireProject, (rest) => rest.projects.show(id));
  const setting = wire.ci_pipeline_variables_minimum_override_role;
  const levels = [wire.permissions?.project_access?.access_level, wire.permissions?.group_access?.access_level];
  const role = Math.max(...levels.map((level) => level ?? 0), setting ? ROLES.maintainer : 0);
  // Early in 17.x the role applied only while this older switch was on.
  const enforced = setting && wire.restrict_user_defined_variables !== false;
  // Through an invited group, a Maintainer and an Owner look alike.
  if (setting === "owner" && !levels.some(Boolean)) return { role, variablesRole: undefined };
  return { role: role || undefined, variablesRole: enforced ? Reflect.get(ROLES, setting) : undefined };
}

/** The paths of a group's own projects that are not archived. */
export async function listGroupProjects(gitlab: GitLab, group: string, includeSubgroups: boolean): Promise<string[]> {
  const filter = {
    includeSubgroups,
    withShared: false,
    archived: false,
    simple: true,
    orderBy: "id",
    sort: "asc",
  } as const;
  const projects = await gitlab.pages(wireProject, (rest, page) =>
    rest.groups.allProjects(group, { ...filter, ...page }),
  );
  return projects.filter((project) => !project.archived).map((project) => project.path_with_namespace);
}

/** The CI configuration at a ref with its includes resolved, if the token may read it and GitLab can build it. */
export async function readMergedCi(gitlab: GitLab, { id }: Project, ref: string): Promise<string | undefined> {
  const lint = z.object({ merged_yaml: z.nullish(z.string()) });
  const options: object = { contentRef: ref };
  const result = await gitlab.rest(lint, (rest) => rest.lint.check(id, options)).catch(orUndefined(400, 403, 404));
  return result?.merged_yaml ?? undefined;
}
