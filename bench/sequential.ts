import { readFileSync } from "node:fs";

/* The peer where gitlabracadabra is not installed: the obvious client, one request at a time. */

const { GITLAB_URL, GITLAB_TOKEN } = process.env;
const [[project, { pipeline_schedules: wanted }]] = Object.entries(JSON.parse(readFileSync("peer.yml", "utf8")));

async function call(path, body?) {
  const response = await fetch(`${GITLAB_URL}/api/v4/projects/${encodeURIComponent(project)}${path}`, {
    ...(body && { method: "POST", body: JSON.stringify(body) }),
    headers: { "private-token": GITLAB_TOKEN, "content-type": "application/json" },
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const listed = await call("/pipeline_schedules?per_page=100");
for (const { variables, ...schedule } of wanted) {
  const found = listed.find(({ description }) => description === schedule.description);
  const live = await (found ? call(`/pipeline_schedules/${found.id}`) : call("/pipeline_schedules", schedule));
  for (const variable of variables) {
    if (!live.variables.some(({ key }) => key === variable.key))
      await call(`/pipeline_schedules/${live.id}/variables`, variable);
  }
}
