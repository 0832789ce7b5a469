import { randomUUID } from "node:crypto";
import { stringify } from "yaml";
import { workspace } from "../support/cli.ts";

export const { GITLAB_TOKEN: TOKEN, SCRATCH_PROJECT: PROJECT } = process.env;
export const SERVER = process.env.GITLAB_URL.replace(/\/+$/, "");

/** Plain HTTP, so that what GitLab does is seen without our client in between. `path` is below the project. */
export async function api(method, path, body?) {
  const response = await fetch(`${SERVER}/api/v4/projects/${encodeURIComponent(PROJECT)}${path}`, {
    method,
    ...(body && { body: JSON.stringify(body) }),
    headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
    redirect: "error",
  });
  const text = await response.text();
  return { status: response.status, body: text === "" ? undefined : JSON.parse(text) };
}

/** One schedule under a scope of its own, which is removed with its pipelines afterwards. It starts inactive. */
export async function scratch(settings = {}) {
  const scope = `live-${randomUUID().slice(0, 8)}`;
  const directory = workspace({}, { ...process.env, CI: "true" });
  const pipelines = [];

  async function run(command) {
    const result = await directory.run(command);
    if (result.code !== 0) throw new Error(`schedsync ${command} exited with ${result.code}:\n${result.output}`);
    return result;
  }

  function apply(own, name = "probe") {
    const schedules = { [name]: { description: scope, cron: "0 2 * * *", active: false, ...own } };
    directory.write({ "schedules.yml": stringify({ project: PROJECT, scope, schedules }) });
    return run("apply --yes");
  }

  async function cleanUp() {
    using _ = directory;
    // Only an Owner may delete a pipeline. With a Maintainer's token they stay, finished.
    for (const id of pipelines) await api("DELETE", `/pipelines/${id}`);
    await run("destroy --yes");
  }

  await using failing = new AsyncDisposableStack();
  failing.defer(cleanUp);
  await apply(settings);
  const { body: listed } = await api("GET", "/pipeline_schedules?per_page=100");
  const entry = listed.find(({ description }) => description === scope);
  const path = `/pipeline_schedules/${entry.id}`;
  failing.move();
  return {
    scope,
    entry,
    path,
    pipelines,
    run,
    apply,
    read: async () => (await api("GET", path)).body,
    [Symbol.asyncDispose]: cleanUp,
  };
}
