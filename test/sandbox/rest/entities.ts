import { isoTime } from "../model/records.ts";

export function userEntity(gitlab, username) {
  if (!gitlab.users[username]) return null;
  const { id, name, state } = gitlab.users[username];
  return { id, username, name, state, locked: false, avatar_url: null, web_url: `${gitlab.url}/${username}` };
}

export const variableEntity = ({ key, value, type }) => ({ variable_type: type, key, value, raw: false });

export const basicPipelineEntity = (project, pipeline) => ({
  id: pipeline.id,
  iid: pipeline.iid,
  project_id: project.id,
  sha: pipeline.sha,
  ref: pipeline.ref,
  status: pipeline.status,
  source: pipeline.source,
  created_at: isoTime(pipeline.createdAt),
  updated_at: isoTime(pipeline.updatedAt),
  web_url: `${project.webUrl}/-/pipelines/${pipeline.id}`,
});
