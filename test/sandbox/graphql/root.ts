import { GraphQLError } from "graphql";
import { Access, groupProjects, visibleGroup } from "../model/access.ts";
import { userObject } from "./ci-objects.ts";
import { connection } from "./connection.ts";
import { projectObject } from "./project-object.ts";
import { readGlobalId } from "./scalars.ts";

const MAX_PATHS = 50;

/** Unlike REST, this follows no former path and takes no number. */
function projectAt(gitlab, path) {
  const project = gitlab.findProject(path);
  return project?.path.toLowerCase() === path.toLowerCase() ? project : undefined;
}

/** An empty list of paths is no filter: it finds every project. */
function findProjects(gitlab, { fullPaths, ids }) {
  if (fullPaths?.length > MAX_PATHS) throw new GraphQLError(`You cannot provide more than ${MAX_PATHS} full_paths`);
  const byPath = fullPaths?.length ? new Set(fullPaths.map((path) => projectAt(gitlab, path))) : undefined;
  const byId = ids && new Set(ids.map((id) => readGlobalId("Project", id)));
  return gitlab.projects.filter((project) => (byPath?.has(project) ?? true) && (byId?.has(project.id) ?? true));
}

export function rootObject(caller, queryComplexity) {
  const { gitlab, user } = caller;
  const isVisible = (project) => project !== undefined && new Access(project, user).readProject;
  const present = (project) => projectObject(caller, project);
  return {
    queryComplexity,
    currentUser: userObject(user),
    metadata: user && { version: gitlab.settings.version, revision: "sandbox", enterprise: false },
    projects: (args) => connection(findProjects(gitlab, args).filter(isVisible), args, present),
    project({ fullPath }) {
      const project = projectAt(gitlab, fullPath);
      return isVisible(project) ? present(project) : null;
    },
    group({ fullPath }) {
      const group = visibleGroup(gitlab, user, fullPath);
      const projects = (args) => {
        const all = groupProjects(gitlab, user, group, { subgroups: args.includeSubgroups });
        return connection(all.filter(({ archived }) => args.includeArchived || !archived).reverse(), args, present);
      };
      return group && { fullPath: group.path, projects };
    },
  };
}
