import { found } from "../http/reply.ts";
import { Access, ACCESS_LEVELS, groupProjects, visibleGroup } from "../model/access.ts";
import { PAGING, paginate } from "./paging.ts";
import { boolean, integer, oneOf, withDefault } from "./params.ts";

function simpleProjectEntity({ project, readCode }) {
  return {
    id: project.id,
    name: project.name,
    path: project.name,
    path_with_namespace: project.path,
    ...(readCode && { default_branch: project.defaultBranch }),
    web_url: project.webUrl,
    namespace: { id: project.gitlab.findGroup(project.group)?.id, kind: "group", full_path: project.group },
  };
}

function projectEntity(access) {
  const { project } = access;
  return {
    ...simpleProjectEntity(access),
    archived: project.archived,
    visibility: project.visibility,
    empty_repo: project.isEmpty,
    jobs_enabled: project.ciEnabled,
    builds_access_level: project.ciEnabled ? "enabled" : "disabled",
    ...(access.readCode && { ci_config_path: project.ciConfigPath }),
    ...(access.is("maintainer") && {
      restrict_user_defined_variables: project.variablesRole !== "developer",
      ...(project.gitlab.isAtLeast("17.1") && { ci_pipeline_variables_minimum_override_role: project.variablesRole }),
    }),
  };
}

/** Only memberships show here. An administrator, or a user let in through an invited group, has rights but neither. */
function permissions({ members }, user) {
  const entry = (role) => (role && !user.invited ? { access_level: ACCESS_LEVELS[role], notification_level: 3 } : null);
  return Object.hasOwn(members, user.username)
    ? { project_access: entry(members[user.username]), group_access: null }
    : { project_access: null, group_access: entry(user.role) };
}

export const projectRoutes = {
  "GET /projects/:project": {
    handle: ({ project, access, user }) => ({
      body: { ...projectEntity(access), permissions: permissions(project, user) },
    }),
  },

  "GET /groups/:group/projects": {
    params: {
      ...PAGING,
      include_subgroups: boolean,
      with_shared: withDefault(boolean, true),
      archived: boolean,
      simple: boolean,
      min_access_level: integer,
      sort: oneOf(["asc", "desc"]),
    },
    handle(context) {
      const { gitlab, user, path, params } = context;
      const group = found(visibleGroup(gitlab, user, path.group), "Group");
      const listed = groupProjects(gitlab, user, group, {
        subgroups: params.include_subgroups,
        shared: params.with_shared,
      })
        .filter(({ archived }) => archived === (params.archived ?? archived))
        .map((project) => new Access(project, user))
        .filter(({ level }) => level >= (params.min_access_level ?? 0));
      if (params.sort === "asc") listed.reverse();
      return paginate(context, listed, params.simple ? simpleProjectEntity : projectEntity);
    },
  },
};
