import { authorize, found } from "../http/reply.ts";
import { ACCESS_LEVELS } from "../model/access.ts";
import { configError, mergedYaml, readCiConfig } from "../model/ci-config.ts";
import { resolveRef, rulesFor } from "../model/refs.ts";
import { PAGING, paginate } from "./paging.ts";
import { string } from "./params.ts";

const ROLE_NAMES = { developer: "Developers + Maintainers", maintainer: "Maintainers" };

const commitEntity = (sha) => ({ id: sha, short_id: sha.slice(0, 8) });

const accessLevels = (role) => [
  { access_level: ACCESS_LEVELS[role] ?? 0, access_level_description: ROLE_NAMES[role] ?? "No one" },
];

export const repositoryRoutes = {
  "GET /projects/:project/repository/branches/:name": {
    handle({ project, access, path: { name } }) {
      authorize(access.readCode);
      const rules = rulesFor(project.protectedBranches, name);
      return {
        body: {
          name,
          commit: commitEntity(found(project.branches[name], "Branch")),
          protected: rules.length > 0,
          developers_can_push: rules.some(({ push }) => push === "developer"),
          developers_can_merge: rules.some(({ merge }) => merge === "developer"),
          can_push: access.push(name),
          default: name === project.defaultBranch,
          web_url: `${project.webUrl}/-/tree/${name}`,
        },
      };
    },
  },

  "GET /projects/:project/repository/tags/:name": {
    handle({ project, access, path: { name } }) {
      authorize(access.readCode);
      const sha = found(project.tags[name], "Tag");
      const isProtected = rulesFor(project.protectedTags, name).length > 0;
      return { body: { name, target: sha, commit: commitEntity(sha), protected: isProtected } };
    },
  },

  "GET /projects/:project/protected_branches": {
    params: PAGING,
    handle(context) {
      authorize(context.access.readCode);
      return paginate(context, Object.entries(context.project.protectedBranches), ([name, { push, merge }]) => ({
        name,
        push_access_levels: accessLevels(push),
        merge_access_levels: accessLevels(merge),
      }));
    },
  },

  "GET /projects/:project/protected_tags": {
    params: PAGING,
    handle(context) {
      authorize(context.access.is("maintainer"));
      return paginate(context, Object.entries(context.project.protectedTags), ([name, role]) => ({
        name,
        create_access_levels: accessLevels(role),
      }));
    },
  },

  "GET /projects/:project/ci/lint": {
    params: { content_ref: string },
    handle({ project, access, params }) {
      authorize(access.readCode);
      const { name } = found(resolveRef(project, params.content_ref ?? project.defaultBranch)[0], "Commit");
      const config = readCiConfig(project, name);
      const error = config ? configError(config, {}) : "Please provide content of .gitlab-ci.yml";
      // An invalid configuration is a 200 too.
      const merged = error ? null : mergedYaml(config);
      return { body: { valid: !error, errors: error ? [error] : [], warnings: [], merged_yaml: merged, includes: [] } };
    },
  },
};
