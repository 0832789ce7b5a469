import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import { afterAll, afterEach, beforeEach, expect, test } from "@jest/globals";
import nock from "nock";
import { GitLab } from "../../src/gitlab/client.ts";
import { readProject } from "../../src/gitlab/projects.ts";
import { startPipeline } from "../../src/gitlab/pipelines.ts";
import { listSchedules } from "../../src/gitlab/read-rest.ts";
import { createSchedule, scheduleWriter } from "../../src/gitlab/schedule-writes.ts";
import { Secret } from "../../src/schedule/secret.ts";

const TOKEN = "token-that-must-not-show";
const SCHEDULES = "/gitlab/api/v4/projects/7/pipeline_schedules";
const project = { id: 7 };
const spec = { description: "a", ref: "main", cron: "0 2 * * *", timezone: "UTC", active: false };
const wire = (id) => ({
  id,
  description: "a",
  cron: "0 2 * * *",
  active: false,
  created_at: "2024-01-01T00:00:00Z",
  updated_at: "2024-01-01T00:00:00Z",
});
const plain = (value) => ({ value, type: "env_var" });

let gitlab, server, slept, traced;

beforeEach(() => {
  nock.disableNetConnect();
  [slept, traced] = [[], []];
  const clock = {
    now: () => slept.reduce((sum, time) => sum + time, 0),
    sleep: (time) => setTimeout(5).then(() => slept.push(time)),
  };
  const connection = {
    url: "http://127.0.0.1:8929/gitlab",
    token: new Secret(TOKEN),
    concurrency: 1,
    timeout: 5000,
    clock,
  };
  gitlab = new GitLab({
    ...connection,
    stop: new AbortController().signal,
    notify() {},
    trace: (line) => traced.push(line),
  });
  server = nock("http://127.0.0.1:8929", { reqheaders: { authorization: `Bearer ${TOKEN}` } });
});

afterEach(() => {
  const pending = nock.pendingMocks();
  nock.cleanAll();
  if (pending.length > 0) throw new Error(`Never requested: ${pending.join(", ")}`);
});

afterAll(() => nock.restore());

test("a create sends snake case, and inputs' names as they are", async () => {
  const { timezone: cron_timezone, ...rest } = spec;
  server
    .post(SCHEDULES, { ...rest, cron_timezone, inputs: [{ name: "s3Bucket", value: [{ camelKey: 1 }] }] })
    .reply(201, { id: 3 });
  expect(
    await createSchedule(gitlab, project, { ...spec, inputs: new Map([["s3Bucket", plain([{ camelKey: 1 }])]]) }),
  ).toBe(3);
});

test("an edit sends only what changes, and a secret is sent but not traced", async () => {
  server.put(`${SCHEDULES}/3`, { active: true, inputs: [{ name: "old", destroy: true }] }).reply(200, {});
  server.post(`${SCHEDULES}/3/variables`, { key: "K", value: "s3cret", variable_type: "file" }).reply(201, {});
  const writer = scheduleWriter(gitlab, project, 3);
  await writer.edit({ active: true, inputs: new Map([["old", undefined]]) });
  await writer.addVariable("K", { value: new Secret("s3cret"), type: "file" });
  expect(traced).toEqual([`PUT ${SCHEDULES}/3 200 0 ms`, `POST ${SCHEDULES}/3/variables 201 0 ms`]);
});

test("a pipeline's variables are a list and its inputs a map, and a 502 is not resent", async () => {
  const body = {
    ref: "main",
    variables: [{ key: "A", value: "", variable_type: "env_var" }],
    inputs: { runDate: "x" },
  };
  server.post("/gitlab/api/v4/projects/7/pipeline", body).reply(502);
  const request = { ref: "main", variables: new Map([["A", plain("")]]), inputs: new Map([["runDate", plain("x")]]) };
  await expect(startPipeline(gitlab, project, request)).rejects.toMatchObject({
    failure: { status: 502, uncertain: true },
  });
});

test("a create whose reply was lost is looked for", async () => {
  server
    .post(SCHEDULES)
    .reply(504)
    .get(SCHEDULES)
    .query(true)
    .reply(200, [wire(9)]);
  expect(await createSchedule(gitlab, project, spec)).toBe(9);
});

test("a retried write that had landed counts as done, in any language", async () => {
  server.delete(`${SCHEDULES}/3`).reply(502).delete(`${SCHEDULES}/3`).reply(404);
  server
    .post(`${SCHEDULES}/3/variables`)
    .reply(502)
    .post(`${SCHEDULES}/3/variables`)
    .reply(400, { message: { key: ["ist bereits vergeben"] } });
  server.put(`${SCHEDULES}/3/variables/K`).reply(200, {});
  const writer = scheduleWriter(gitlab, project, 3);
  expect([await writer.remove(), await writer.addVariable("K", plain("v"))]).toEqual([undefined, undefined]);
});

test("Retry-After holds back every request", async () => {
  server.put(`${SCHEDULES}/1`).reply(429, "Retry later", { "retry-after": "7" });
  server
    .put(`${SCHEDULES}/2`)
    .reply(200, () => ({ at: gitlab.clock.now() }))
    .put(`${SCHEDULES}/1`)
    .reply(200, {});
  const [, second] = await Promise.all([1, 2].map((id) => scheduleWriter(gitlab, project, id).edit({ active: true })));
  expect([second, slept]).toEqual([{ at: 7000 }, [7000]]);
});

test.each([[{ "x-next-page": "2" }], [{}]])("paging goes on with the headers %j", async (headers) => {
  server
    .get(SCHEDULES)
    .query({ page: 1, per_page: 100 })
    .reply(
      200,
      Array.from({ length: 100 }, (_, index) => wire(101 - index)),
      headers,
    );
  server
    .get(SCHEDULES)
    .query({ page: 2, per_page: 100 })
    .reply(200, [wire(2), wire(1)]);
  expect(await listSchedules(gitlab, project)).toHaveLength(101);
});

test.each([
  [401, { message: "401 Unauthorized" }, /Unauthorized\. Check that GITLAB_TOKEN/],
  [401, { error: "invalid_token", error_description: "Token is expired." }, /has expired\. Rotate/],
  [
    403,
    { error: "insufficient_scope", error_description: "Needs more." },
    /Needs more\. Use a token with the `api` scope/,
  ],
  [400, { error: "cron is missing" }, /: cron is missing\./],
  [400, { message: { cron: ["syntax is invalid"], base: ["Other"] } }, /: cron syntax is invalid; Other\./],
  [
    400,
    { message: { base: ["Maximum number of ci pipeline schedules (10) exceeded"] } },
    /Inactive schedules count too/,
  ],
  [400, { message: `bad ${TOKEN}` }, /bad \(hidden\)/],
  [404, "<html>Not here</html>", /404 to GET \S+\. Check that the server's URL/],
  [200, "<html>Sign in</html>", /sign-in page/],
  [200, { unlike: "gitlab" }, /not like GitLab's/],
])("%i %j becomes a cause and a fix", async (status, body, message) => {
  server.get("/gitlab/api/v4/projects/grp%2Fmy.proj").reply(status, body);
  const error = await readProject(gitlab, "grp/my.proj").catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(inspect(error, { depth: null })).not.toContain(TOKEN);
});

test("a redirect to another origin is not followed", async () => {
  server.get("/gitlab/api/v4/projects/7").reply(302, "", { location: "http://127.0.0.1:8930/api/v4/projects/7" });
  await expect(readProject(gitlab, 7)).rejects.toThrow("which is not followed");
});
