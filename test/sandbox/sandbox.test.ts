import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { REFUSALS, replies, startSandbox } from "./index.ts";

const PROJECT = "/projects/data%2Fwarehouse";
const SCHEDULES = `${PROJECT}/pipeline_schedules`;
const NIGHTLY = { description: "nightly", ref: "main", cron: "0 2 * * *" };

let gitlab;
let project;

beforeEach(async () => {
  gitlab = await startSandbox({ basePath: "/gitlab" });
  project = gitlab.addProject("data/warehouse", { branches: ["main", "develop", "both"], tags: ["v1", "both"] });
});
afterEach(() => gitlab.close());

/** `as` is a user's name or a token. */
async function call(method, path, body?, as = "schedsync-bot", signal?) {
  const headers = { "private-token": gitlab.users[as]?.token ?? as, "content-type": "application/json" };
  const options = { method, headers, signal, redirect: "manual", body: JSON.stringify(body) };
  const response = await fetch(`${gitlab.url}/api/v4${path}`, options);
  const text = await response.text();
  const isJson = response.headers.get("content-type") === "application/json";
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: isJson ? JSON.parse(text) : text,
  };
}

const get = (path, as?) => call("GET", path, undefined, as);
const graphql = async (query, as?) => (await call("POST", "/../graphql", { query }, as)).body;
const seeded = (seed = {}) => `${SCHEDULES}/${project.addSchedule(seed).id}`;
const start = (body = {}, as?) => call("POST", `${PROJECT}/pipeline`, { ref: "main", ...body }, as);
const refusal = (text) => ({ status: 400, body: { message: { base: [expect.stringContaining(text)] } } });

async function until(condition) {
  while (!condition()) await sleep(2);
}

describe("tokens and projects", () => {
  test.each([
    [{ scopes: ["read_api"] }, 403, "insufficient_scope"],
    [{ expiresAt: "2020-01-01" }, 401, "invalid_token"],
    [{ revoked: true }, 401, "invalid_token"],
  ])("a token with %j cannot write", async (seed, status, error) => {
    const token = gitlab.addToken("maintainer", seed);
    expect(await call("POST", SCHEDULES, NIGHTLY, token)).toMatchObject({ status, body: { error } });
  });

  test("a bearer token is accepted and a job token is not", async () => {
    const status = async (headers) => (await fetch(`${gitlab.url}/api/v4${SCHEDULES}`, { headers })).status;
    const { token } = gitlab.users.reporter;
    expect([await status({ authorization: `Bearer ${token}` }), await status({ "job-token": token })]).toEqual([
      200, 401,
    ]);
  });

  test("the variables setting shows to Maintainers only, and the project to members only", async () => {
    expect((await get(PROJECT)).body.ci_pipeline_variables_minimum_override_role).toBe("maintainer");
    expect((await get(PROJECT, "developer")).body).not.toHaveProperty("ci_pipeline_variables_minimum_override_role");
    project.members.developer = null;
    expect((await get(PROJECT, "developer")).body).toEqual({ message: "404 Project Not Found" });
  });

  test("a former path redirects reads and refuses writes", async () => {
    gitlab.moveProject(project, "data/lake");
    const location = `${gitlab.url}/api/v4/projects/${project.id}/pipeline_schedules?page=2`;
    expect(await get(`${SCHEDULES}?page=2`)).toMatchObject({ status: 301, headers: { location } });
    expect((await call("POST", SCHEDULES, NIGHTLY)).status).toBe(405);
  });

  test("a group lists archived and shared projects, but not its subgroups', unless asked", async () => {
    gitlab.addProject("data/old", { archived: true });
    gitlab.addProject("data/sub/deep");
    gitlab.addProject("other/guest", { sharedWith: ["data"] });
    const names = async (query) => (await get(`/groups/data/projects?${query}`)).body.map(({ name }) => name);
    expect(await names("")).toEqual(["guest", "old", "warehouse"]);
    expect(await names("archived=false&with_shared=false&include_subgroups=true")).toEqual(["deep", "warehouse"]);
  });

  test("the right to merge is enough to run pipelines, though `can_push` is false", async () => {
    project.protectedBranches = { "ma*": { push: "no_one", merge: "developer" } };
    const { body } = await get(`${PROJECT}/repository/branches/main`, "developer");
    expect(body).toMatchObject({ protected: true, can_push: false, developers_can_merge: true });
    expect((await start({}, "developer")).status).toBe(201);
    expect((await get(`${PROJECT}/protected_branches`, "developer")).body).toMatchObject([{ name: "ma*" }]);
    expect((await get(`${PROJECT}/protected_tags`, "developer")).status).toBe(403);
  });

  test("lint gives a ref's configuration without its header", async () => {
    project.ci = { develop: "spec:\n  inputs:\n    n: { default: 4 }\n---\njob:\n  script: run $[[ inputs.n ]]\n" };
    expect((await get(`${PROJECT}/ci/lint?content_ref=develop`)).body.merged_yaml).toBe("---\njob:\n  script: run 4\n");
    expect(await get(`${PROJECT}/ci/lint`)).toMatchObject({ status: 200, body: { valid: false, merged_yaml: null } });
  });

  test("a note records what it would set off, and only its author edits it", async () => {
    const { iid, notes } = project.addMergeRequest();
    const path = `${PROJECT}/merge_requests/${iid}/notes`;
    const body = "````\n```\n/merge @a\n````\n/close\n`@b` \\@c d@e.org &#64;f @all";
    const { id } = (await call("POST", path, { body }, "reporter")).body;
    expect(notes).toMatchObject([{ quickActions: ["/close"], mentions: ["@f", "@all"] }]);
    expect((await call("PUT", `${path}/${id}`, { body: "x" }, "developer")).status).toBe(403);
  });
});

describe("schedules", () => {
  test.each([
    [{ cron: undefined, ref: "" }, { error: "ref is empty, cron is missing" }],
    [{ ref: "gone", cron: "bad" }, { message: { ref: ["is ambiguous"] } }],
    [{ ref: "both" }, { message: { ref: ["is ambiguous"] } }],
    [{ cron: "0 9 ? * MON" }, { message: { cron: ["syntax is invalid"] } }],
    [{ cron_timezone: "utc" }, { message: { cron_timezone: ["syntax is invalid"] } }],
    [{ description: " " }, { message: { description: ["can't be blank"] } }],
    [{ inputs: { a: 1 } }, { error: "inputs is invalid" }],
    [{ inputs: [{ name: "a", value: {} }] }, { error: "inputs[0][value] is invalid" }],
  ])("%j is refused", async (change, body) => {
    const reply = await call("POST", SCHEDULES, { ...NIGHTLY, ...change });
    expect([reply.status, reply.body, project.schedules]).toEqual([400, body, []]);
  });

  test("creation expands the ref, drops variables and stops at the cap", async () => {
    gitlab.settings.scheduleLimit = 1;
    const { body } = await call("POST", SCHEDULES, { ...NIGHTLY, ref: "v1", variables: [{ key: "A", value: "1" }] });
    expect(body).toMatchObject({ ref: "refs/tags/v1", active: true, next_run_at: expect.stringContaining("T02:03") });
    expect([body.variables, project.schedules[0].variables]).toEqual([undefined, {}]);
    expect(await call("POST", SCHEDULES, NIGHTLY)).toMatchObject(refusal("(1) exceeded"));
    expect(await call("POST", SCHEDULES, NIGHTLY, "developer")).toMatchObject(refusal("not authorized to create"));
  });

  test("only the owner edits, and other Developers see no variables", async () => {
    const path = seeded({ owner: "maintainer", variables: { A: "1" } });
    expect((await get(path, "developer")).body).not.toHaveProperty("variables");
    const edit = () => call("PUT", path, { active: false });
    const take = () => call("POST", `${path}/take_ownership`);
    expect([await edit(), await take(), await take(), await edit()].map(({ status }) => status)).toEqual([
      403, 201, 200, 200,
    ]);
  });

  test("a stored short ref whose branch is gone blocks every update", async () => {
    expect((await call("PUT", seeded({ ref: "gone" }), { active: false })).body.message).toEqual({
      ref: ["is ambiguous"],
    });
  });

  test("variables have no upsert, and the project's setting forbids even deleting them", async () => {
    const path = `${seeded({ variables: { A: { value: "1", type: "file" }, B: "" } })}/variables`;
    expect((await call("POST", path, { key: "A", value: "2" })).body.message).toEqual({
      key: ["has already been taken"],
    });
    expect((await call("PUT", `${path}/constructor`, { value: "2" })).status).toBe(404);
    expect((await call("PUT", `${path}/A`, { value: 2 })).body).toMatchObject({ value: "2", variable_type: "file" });
    expect((await call("DELETE", `${path}/B`)).status).toBe(202);
    project.variablesRole = "no_one_allowed";
    expect((await call("DELETE", `${path}/A`)).status).toBe(403);
  });

  test("inputs merge by name and become text; an old server ignores them", async () => {
    const path = seeded({ inputs: { kept: 1, gone: 2 } });
    await call("PUT", path, {
      inputs: [
        { name: "gone", destroy: true },
        { name: "n", value: 4 },
      ],
    });
    gitlab.settings.version = "17.9.1-ee";
    expect((await call("PUT", path, { inputs: [{ name: "x", value: "y" }] })).status).toBe(200);
    expect(project.schedules[0].inputs).toEqual({ kept: 1, n: "4" });
    expect((await get(path)).body).not.toHaveProperty("inputs");
  });

  test("a page holds at most 100, newest first", async () => {
    const [oldest] = Array.from({ length: 101 }, () => project.addSchedule());
    expect((await get(`${SCHEDULES}?per_page=500`)).headers).toMatchObject({ "x-next-page": "2", "x-total": "101" });
    expect(await get(`${SCHEDULES}?per_page=500&page=2`)).toMatchObject({
      headers: { "x-next-page": "" },
      body: [{ id: oldest.id }],
    });
  });

  test("play answers before its pipeline exists, which shows none of the schedule's variables", async () => {
    project.workflowName = "run $A";
    const path = seeded({ variables: { A: "1" } });
    gitlab.afterRequest = ({ method }) => expect(project.pipelines).toHaveLength(method === "POST" ? 0 : 1);
    await call("POST", `${path}/play`, undefined, "maintainer");
    await until(() => project.pipelines.length > 0);
    expect(project.pipelines).toMatchObject([{ source: "schedule", user: "maintainer", name: "run 1" }]);
    const [{ id }] = (await get(`${path}/pipelines`)).body;
    expect((await get(`${PROJECT}/pipelines/${id}/variables`)).body).toEqual([]);
  });
});

describe("pipelines", () => {
  const variables = [{ key: "A", value: "1" }];

  test("refusals are 400s that save nothing", async () => {
    expect(await start({ ref: "gone" })).toMatchObject(refusal("Reference not found"));
    expect(await start({}, "developer")).toMatchObject(refusal("sufficient permission to run a pipeline on 'main'"));
    expect(await start({ ref: "develop", variables }, "developer")).toMatchObject(refusal(REFUSALS.variables));
    expect(await start({ variables: [...variables, ...variables] })).toMatchObject(
      refusal("Duplicate variable name: A"),
    );
    Object.assign(project, { ci: "job: { script: x }", refusal: REFUSALS.emptyPipeline });
    expect(await start({ inputs: { a: 1 } })).toMatchObject(refusal("Given inputs not defined"));
    expect(await start()).toMatchObject(refusal("would have been empty"));
    expect(project.pipelines).toEqual([]);
  });

  test("the creation limit is for each commit and window; the jobs limit counts unfinished pipelines", async () => {
    Object.assign(gitlab.settings, { pipelineLimit: { count: 1, windowMs: 60_000 }, activeJobsLimit: 2 });
    project.outcome = () => "running";
    await start();
    expect(await start()).toMatchObject(refusal(REFUSALS.rateLimit));
    expect((await start({ ref: "develop" })).status).toBe(201);
    gitlab.settings.now = () => Date.now() + 60_000;
    expect(await start()).toMatchObject(refusal(REFUSALS.activeJobs));
  });

  test("a pipeline reaches the outcome chosen from its variables, and is found by name and short ref", async () => {
    project.outcome = (pipeline) => pipeline.variables.A && { status: "failed", duration: 90 };
    const path = `${PROJECT}/pipelines/${(await start({ variables })).body.id}`;
    await until(() => project.pipelines[0].finishedAt);
    expect((await call("PUT", `${path}/metadata`, { name: " x " })).body).toMatchObject({
      name: "x",
      status: "failed",
      duration: 90,
    });
    expect((await get(`${path}/variables`, "developer")).status).toBe(403);
    expect((await get(`${PROJECT}/pipelines?name=x&ref=main`)).body).toHaveLength(1);
    expect((await get(`${PROJECT}/pipelines?ref=refs/heads/main`)).body).toEqual([]);
  });

  const FREE = { workerCron: "*/5 * * * *", dailyLimit: 24 };

  test.each([
    ["4 9 * * *", {}, ["09:13"]],
    ["3 9 * * *", { ...FREE, dailyLimit: 288 }, ["09:05"]],
    ["3 9 * * *", FREE, ["10:00"]],
    ["*/15 * * * *", {}, ["09:03", "09:23", "09:33", "09:53"]],
    ["*/15 * * * *", FREE, ["09:00", "10:00"]],
  ])("the worker starts %s with %j at %j", (cron, settings, times) => {
    Object.assign(gitlab.settings, settings);
    const schedule = project.addSchedule({ cron });
    const runs = gitlab.runWorker({ from: "2024-01-01T08:59:00Z", to: "2024-01-01T10:00:00Z" });
    expect(runs.map(({ createdAt }) => new Date(createdAt).toISOString().slice(11, 16))).toEqual(times);
    expect(schedule.updatedAt).toBe(runs.at(-1).createdAt);
  });

  test("the worker drops or fails chosen runs, and switches off a schedule with no owner", () => {
    project.addSchedule();
    const orphan = project.addSchedule({ owner: null });
    const run = ({ at }) => ({ 1: "dropped", 2: "failed" })[new Date(at).getUTCDate()];
    const runs = gitlab.runWorker({ from: "2024-01-01", to: "2024-01-04", run });
    expect([runs.map(({ status }) => status), orphan.active]).toEqual([["failed", "success"], false]);
  });
});

describe("GraphQL", () => {
  const FRAGMENT = `fragment S on Project { fullPath pipelineSchedules(first: 100) { count pageInfo { hasNextPage endCursor }
    nodes { id description cron cronTimezone ref forTag active nextRunAt owner { id username }
      userPermissions { updatePipelineSchedule adminPipelineSchedule }
      variables { pageInfo { hasNextPage } nodes { id key value variableType } } inputs { nodes { name value } } } } }`;
  const ONE = 'project(fullPath: "data/warehouse")';
  const read = (as?) => graphql(`{ ${ONE} { ...S } } ${FRAGMENT}`, as);

  test.each([
    [`${ONE} { ...S }`, 68],
    ['projects(fullPaths: ["a/b"], first: 50) { nodes { ...S } }', 105],
    ['group(fullPath: "data") { projects { nodes { ...S } pageInfo { hasNextPage endCursor } } }', 165],
  ])("%s costs %i", async (field, cost) => {
    const { data } = await graphql(`{ queryComplexity { score } ${field} } ${FRAGMENT}`);
    expect(data.queryComplexity.score).toBe(cost + 2);
  });

  test("limits and unknown fields fail the query", async () => {
    const error = async (query) => (await graphql(query)).errors[0].message;
    const aliases = ["a", "b", "c", "d"].map((alias) => `${alias}: ${ONE} { ...S }`).join(" ");
    expect(await error(`{ ${aliases} } ${FRAGMENT}`)).toContain("272, which exceeds max complexity of 250");
    expect(await error("{ currentUser { id } }".padEnd(10_001))).toBe("Query too large");
    expect(await error(`{ projects(fullPaths: ${JSON.stringify(Array(51).fill("a/b"))}) { count } }`)).toContain(
      "more than 50",
    );
    gitlab.settings.version = "17.9.0";
    expect((await read()).errors[0].message).toBe("Field 'inputs' doesn't exist on type 'PipelineSchedule'");
  });

  test("denied variables are null, and empty for a fine-grained token", async () => {
    project.addSchedule({ variables: { A: "1" } });
    const schedule = async (as) => (await read(as)).data.project.pipelineSchedules.nodes[0];
    expect(await schedule("maintainer")).toMatchObject({
      ref: "main",
      variables: { nodes: [{ key: "A", value: "1" }] },
    });
    expect(await schedule("reporter")).toMatchObject({ variables: null, inputs: null });
    expect((await schedule(gitlab.addToken("maintainer", { scopes: ["granular"] }))).variables.nodes).toEqual([]);
  });

  test("pipelines page at 100, and a Reporter sees their keys without values", async () => {
    for (let count = 0; count < 101; count++) project.addPipeline({ variables: { A: "1" } });
    const fields = "pageInfo { endCursor } nodes { iid manualVariables { nodes { key value } } }";
    const page = async (args) =>
      (await graphql(`{ ${ONE} { pipelines(${args}) { ${fields} } } }`, "reporter")).data.project.pipelines;
    const { nodes } = await page(`after: "${(await page("first: 500")).pageInfo.endCursor}"`);
    expect(nodes).toEqual([{ iid: "1", manualVariables: { nodes: [{ key: "A", value: null }] } }]);
  });
});

describe("faults", () => {
  test("one before the handler changes nothing; one after it loses only the reply", async () => {
    gitlab.fault({ match: "POST", reply: replies.badGateway });
    gitlab.fault({ match: "POST", nth: 2, when: "after", reset: true });
    await call("POST", SCHEDULES, NIGHTLY);
    await expect(call("POST", SCHEDULES, NIGHTLY)).rejects.toThrow("fetch failed");
    await get(SCHEDULES);
    expect([gitlab.writes().map(({ status }) => status), project.schedules.length]).toEqual([[502, "reset"], 1]);
  });

  test.each([true, "body"])("a stall (%s) lasts until the client gives up", async (stall) => {
    gitlab.fault({ stall, when: "after" });
    await expect(call("GET", "/user", undefined, "reporter", AbortSignal.timeout(100))).rejects.toThrow(
      /timeout|aborted/,
    );
  });

  test("requests overlap, and what a hook throws is thrown on closing", async () => {
    gitlab.settings.latency = 200;
    gitlab.afterRequest = () => expect(project.schedules).toHaveLength(1);
    await Promise.all([get("/user"), get("/version"), get("/personal_access_tokens/self")]);
    expect(gitlab.maxInFlight).toBe(3);
    await expect(gitlab.close()).rejects.toThrow("toHaveLength");
  });
});
