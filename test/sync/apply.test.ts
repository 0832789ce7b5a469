import { describe, expect, test } from "@jest/globals";
import { replies } from "../sandbox/index.ts";
import { scene, settingsOf } from "../support/scene.ts";

const file = (settings = {}, top = {}) => ({ ...top, schedules: { a: { cron: "0 2 * * *", ...settings } } });
const many = (count) => ({
  schedules: Object.fromEntries(Array.from({ length: count }, (_, index) => [`s${index}`, { cron: "0 2 * * *" }])),
});
const rejected = { status: 400, body: { message: { value: ["is invalid"] } } };
const lines = (gitlab) =>
  gitlab.writes().map(({ line }) => line.replace(/\/projects\/\d+\/pipeline_schedules(\/\d+)?/, "S"));

test("a schedule is created inactive and activated last", async () => {
  await using s = await scene(file({ inputs: { myInput: 4 }, variables: { F: { value: "x", type: "file" } } }));
  expect((await s.run("apply --yes")).code).toBe(0);
  const writes = s.gitlab.writes();
  expect(writes[0].body).toMatchObject({ description: "a [schedsync:a updating]", active: false });
  expect(writes.at(-1).body).toEqual({ description: "a", active: true });
  expect(settingsOf(s.project.schedules[0])).toEqual({
    description: "a",
    cron: "0 2 * * *",
    timezone: "UTC",
    ref: "refs/heads/main",
    active: true,
    inputs: { myInput: "4" },
    variables: { PIPELINE_NAME: "a", SCHEDSYNC_ID: "a", F: { value: "x", type: "file" } },
  });
});

test.each([
  [{ cron: "0 3 * * *", inputs: { n: 1 } }, ["PUT S"]],
  [{ variables: { A: "1" } }, ["POST S/variables"]],
  [{ cron: "0 3 * * *", variables: { A: "1" } }, ["PUT S", "POST S/variables", "PUT S"]],
])("the update %j takes the writes %j", async (settings, writes) => {
  await using s = await scene(file());
  await s.applied();
  s.declare(file(settings));
  await s.run("apply --yes");
  expect(lines(s.gitlab)).toEqual(writes);
});

test("deletes come first, so a full project can swap a schedule", async () => {
  await using s = await scene(file(), { scheduleLimit: 1 });
  await s.applied();
  s.declare({ schedules: { b: { cron: "@daily" } } });
  expect((await s.run("apply --yes")).code).toBe(0);
  expect(s.project.schedules.map(({ description }) => description)).toEqual(["b"]);
});

test("a schedule whose old short ref is gone can still be moved", async () => {
  await using s = await scene(file());
  s.project.addSchedule({ description: "a", ref: "gone" });
  expect((await s.run("apply --yes")).code).toBe(0);
  expect(s.project.schedules[0]).toMatchObject({ ref: "refs/heads/main", active: true });
});

describe("refused before the first write", () => {
  const protectedFromAll = { protectedBranches: { "ma*": { push: "no_one", merge: "no_one" } } };
  test.each([
    ["a missing ref", file({ ref: "nope" }), {}, {}, "does not exist"],
    ["a missing full ref", file({ ref: "refs/tags/main" }), {}, {}, "does not exist"],
    ["an ambiguous ref", file({ ref: "develop" }), { project: { tags: ["develop"] } }, {}, "both a branch and a tag"],
    [
      "a ref closed to Developers",
      file({}, { marker: "description" }),
      {},
      { as: "developer" },
      "may not run pipelines",
    ],
    ["a ref closed to all", file(), { project: protectedFromAll }, {}, "may not run pipelines"],
    ["a protected tag", file({ ref: "v1" }), { project: { protectedTags: { "v*": "no_one" } } }, {}, "protected tag"],
    ["forbidden variables", file(), { project: { variablesRole: "no_one_allowed" } }, {}, "marker: description"],
    ["variables for Owners only", file(), { project: { variablesRole: "owner" } }, {}, "marker: description"],
    ["an archived project", file(), { project: { archived: true } }, {}, "archived"],
    ["another user than run_as", file({}, { run_as: "maintainer" }), {}, {}, "run_as: maintainer"],
    ["a Reporter", file(), {}, { as: "reporter" }, "below Developer"],
    ["an unset value", file({ variables: { K: { env: "NOPE" } } }), {}, {}, "NOPE"],
    ["a long input", file({ inputs: { n: { env: "LONG" } } }), {}, { env: { LONG: "x".repeat(1023) } }, "too long"],
    ["inputs on an old server", file({ inputs: { n: 1 } }), { version: "17.9.2-ee" }, {}, "17.11"],
    ["a project that is not there", file({}, { project: "data/nope" }), {}, {}, "Project Not Found"],
  ])("%s", async (_, contents, settings, options, message) => {
    await using s = await scene(contents, settings);
    const { code, stderr } = await s.run("apply --yes", options);
    expect(stderr).toContain(message);
    expect([code, s.gitlab.writes()]).toEqual([1, []]);
  });

  test("a read-only token", async () => {
    await using s = await scene(file());
    const env = { GITLAB_TOKEN: s.gitlab.addToken("schedsync-bot", { scopes: ["read_api"] }) };
    expect((await s.run("plan", { env })).code).toBe(0);
    expect((await s.run("apply --yes", { env })).stderr).toContain("read-only");
    expect(s.gitlab.writes()).toEqual([]);
  });

  test("mass deletion, until it is allowed", async () => {
    await using s = await scene(many(3));
    await s.applied();
    s.declare({ schedules: {} });
    expect([(await s.run("plan")).code, (await s.run("apply --yes")).code, s.gitlab.writes()]).toEqual([0, 1, []]);
    await s.run("apply --yes --allow-mass-delete");
    expect(s.project.schedules).toEqual([]);
  });
});

test("the right to merge is enough on a branch that nobody may push to", async () => {
  await using s = await scene(file(), {
    project: { protectedBranches: { main: { push: "no_one", merge: "maintainer" } } },
  });
  expect((await s.run("apply --yes")).code).toBe(0);
});

test("a Reporter can plan, and is told what was not compared", async () => {
  await using s = await scene(file({ variables: { A: "1" } }));
  await s.applied();
  s.declare(file({ cron: "0 3 * * *", variables: { A: "2" } }));
  const { code, stdout } = await s.run("plan --detailed-exitcode", { as: "reporter" });
  expect(code).toBe(2);
  expect(stdout).toMatch(/0 3 \* \* \*[^]*variables and deletions were not compared/);
  expect(stdout).not.toMatch(/ownership|PIPELINE_NAME/);
});

describe("the question", () => {
  test.each([
    [undefined, 1, 0],
    [() => "n", 1, 0],
    [() => "y", 0, 1],
  ])("answer %# exits with %i", async (answer, code, created) => {
    await using s = await scene(file());
    expect([(await s.run("apply", { answer })).code, s.project.schedules.length]).toEqual([code, created]);
  });

  test("a plan that went stale meanwhile is not applied", async () => {
    await using s = await scene(file());
    const answer = () => (s.project.addSchedule({ description: "a", variables: { SCHEDSYNC_ID: "a" } }), "yes");
    expect((await s.run("apply", { answer })).stderr).toContain("changed while the question was open");
    expect(s.gitlab.writes()).toEqual([]);
  });
});

describe("when GitLab rejects a write", () => {
  test("the schedule is put back as it was read, on a branch that is gone too", async () => {
    await using s = await scene(file({ ref: "develop", variables: { A: "1", B: "1" }, inputs: { n: 1 } }));
    await s.applied();
    delete s.project.branches.develop;
    const before = settingsOf(s.project.schedules[0]);
    s.declare(file({ description: "new", cron: "@daily", variables: { A: "2", C: "3", BAD: "4" }, inputs: { m: 2 } }));
    s.gitlab.fault({ match: ({ body }) => body?.key === "BAD", reply: rejected });
    const { code, stderr } = await s.run("apply --yes");
    expect([code, settingsOf(s.project.schedules[0])]).toEqual([1, before]);
    expect(stderr).toContain("It is as it was");
  });

  test("it stays paused if it cannot be put back, and the next apply resumes it", async () => {
    await using s = await scene(file({ active: "keep" }));
    await s.applied();
    s.declare(file({ active: "keep", cron: "@daily", variables: { A: "1" } }));
    const outage = s.gitlab.fault({
      match: /^(PUT|POST|DELETE) \/projects/,
      nth: 2,
      times: Infinity,
      reply: replies.badGateway,
    });
    expect((await s.run("apply --yes")).stderr).toContain("left paused");
    expect(s.project.schedules[0].active).toBe(false);
    outage.times = 0;
    await s.applied();
    expect(s.project.schedules[0]).toMatchObject({ active: true, description: "a" });
  });

  test("a failed create stays inactive, and the others go on", async () => {
    await using s = await scene(many(3));
    s.gitlab.fault({ match: ({ body }) => body?.key === "PIPELINE_NAME" && body.value === "s1", reply: rejected });
    const { code, stdout } = await s.run("apply --yes");
    expect([code, ...["s0", "s1", "s2"].map((name) => s.project.schedule(name).active)]).toEqual([
      1,
      true,
      false,
      true,
    ]);
    expect(stdout).toContain("2 created, 0 updated, 0 deleted. 1 failed: s1.");
  });

  test("an echoed secret is not repeated", async () => {
    await using s = await scene(file({ variables: { K: { env: "KEY" } } }));
    s.gitlab.fault({
      match: ({ body }) => body?.key === "K",
      reply: { status: 400, body: { message: { value: ['hun"ter  2 is too weak'] } } },
    });
    const { output } = await s.run("apply --yes --verbose", { env: { KEY: 'hun"ter  2' } });
    expect(output).toContain("value (hidden) is too weak");
  });
});

test("a person's pause survives an update under active: keep", async () => {
  await using s = await scene(file({ active: "keep" }));
  await s.applied();
  s.project.schedules[0].active = false;
  s.declare(file({ active: "keep", cron: "@daily", variables: { A: "1" } }));
  await s.run("apply --yes");
  expect(JSON.stringify(s.gitlab.writes().map(({ body }) => body))).not.toMatch(/updating|active/);
  expect(s.project.schedules[0]).toMatchObject({ active: false, cron: "0 0 * * *" });
});

test.each([true, "keep"])("with active: %s, a schedule waits for its kept value", async (active) => {
  await using s = await scene(file({ active, variables: { K: { keep: true } } }));
  await s.applied();
  expect([s.project.schedules[0].active, (await s.run("plan --detailed-exitcode")).code]).toEqual([false, 0]);
  s.project.schedules[0].variables.K = "by hand";
  await s.applied();
  expect(s.project.schedules[0]).toMatchObject({ active: true, description: "a", variables: { K: "by hand" } });
});

test.each([
  ["maintainer", {}],
  ["no_one_allowed", { SCHEDSYNC_ID: "a" }],
])("the marker can be switched where variables need %s", async (role, left) => {
  await using s = await scene(file({ variables: { PIPELINE_NAME: null } }));
  await s.applied();
  s.project.variablesRole = role;
  s.declare(file({}, { marker: "description" }));
  await s.applied();
  expect(settingsOf(s.project.schedules[0])).toMatchObject({ description: "a [schedsync:a]", active: true });
  expect([{ ...s.project.schedules[0].variables }, (await s.run("plan --detailed-exitcode")).code]).toEqual([left, 0]);
});

test("--show-values shows GitLab's values, but never env or keep ones", async () => {
  await using s = await scene(file({ variables: { A: "new", E: { env: "KEY" }, K: { keep: true } } }));
  s.project.addSchedule({
    description: "a",
    variables: { SCHEDSYNC_ID: "a", A: "old-a", E: "secret-1", K: "secret-2", MOVED: "secret-3" },
  });
  const env = { KEY: "secret-3" };
  expect((await s.run("plan", { env })).output).not.toMatch(/old-a|secret-/);
  const { output } = await s.run("plan --show-values", { env });
  expect(output).toContain("old-a → new");
  expect(output).not.toContain("secret-");
});

test("Ctrl-C finishes the schedules under way and begins no more", async () => {
  await using s = await scene(many(6));
  s.gitlab.fault({ match: "/variables", run: s.interrupt });
  const { code, stdout } = await s.run("apply --yes --concurrency 2");
  expect([code, s.project.schedules.map(({ active }) => active)]).toEqual([130, [true, true]]);
  expect(stdout).toContain("4 not begun");
});

test("no more requests are in flight than allowed", async () => {
  await using s = await scene(many(10), { latency: 5 });
  await s.run("apply --yes --concurrency 3");
  expect(s.gitlab.maxInFlight).toBe(3);
});
