import { notFound, Refusal } from "../http/reply.ts";
import { MALFORMED } from "../http/request.ts";
import { Access } from "../model/access.ts";
import { authenticate } from "./authenticate.ts";
import { identityRoutes } from "./identity.ts";
import { noteRoutes } from "./notes.ts";
import { readParams } from "./params.ts";
import { pipelineRoutes } from "./pipelines.ts";
import { projectRoutes } from "./projects.ts";
import { repositoryRoutes } from "./repository.ts";
import { scheduleVariableRoutes } from "./schedule-variables.ts";
import { scheduleRoutes } from "./schedules.ts";

const ROUTES = Object.entries({
  ...scheduleVariableRoutes,
  ...scheduleRoutes,
  ...pipelineRoutes,
  ...projectRoutes,
  ...repositoryRoutes,
  ...noteRoutes,
  ...identityRoutes,
}).map(([line, route]) => ({ ...route, pattern: new RegExp(`^${line.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`) }));

function decodeSegments(segments = {}) {
  try {
    return Object.fromEntries(Object.entries(segments).map(([name, text]) => [name, decodeURIComponent(text)]));
  } catch {
    throw new Refusal(400, "Bad Request");
  }
}

function openProject(gitlab, user, request, key) {
  const project = gitlab.findProject(key);
  const access = project && new Access(project, user);
  if (!access?.readProject) throw notFound("Project");
  if (key === String(project.id) || key.toLowerCase() === project.path.toLowerCase()) return { project, access };

  if (request.method !== "GET")
    throw new Refusal(405, { message: "Non GET methods are not allowed for moved projects" });
  const location = new URL(`${gitlab.url}/api/v4${request.path.replace(/(?<=^\/projects\/)[^/]+/, project.id)}`);
  location.search = new URLSearchParams(request.query).toString();
  throw new Refusal(301, `This resource has been moved permanently to ${location.href}`, { location: location.href });
}

/** In GitLab's order: route, token, parameters, project, and then the handler's own checks. */
export function answerRest(gitlab, request) {
  const route = ROUTES.find(({ pattern }) => pattern.test(request.line));
  if (!route) throw new Refusal(404, { error: "404 Not Found" });
  if (request.body === MALFORMED) throw new Refusal(400, { error: "message body does not match declared format" });
  const path = decodeSegments(route.pattern.exec(request.line).groups);
  const { token, user } = authenticate(gitlab, request, route);
  const declared = typeof route.params === "function" ? route.params(gitlab) : route.params;
  const params = readParams(declared ?? {}, { ...request.query, ...request.body });
  const opened = path.project === undefined ? {} : openProject(gitlab, user, request, path.project);
  return route.handle({ gitlab, request, token, user, path, params, ...opened });
}
