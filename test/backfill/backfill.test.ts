import { describe, expect, test } from "@jest/globals";
import { REFUSALS, replies } from "../sandbox/index.ts";
import { etlFile, scene, startedTicks } from "../support/scene.ts";

const tick = (day) => `2024-01-0${day}T02:00:00Z`;
const ticks = (...days) => days.map(tick);
const THREE = "backfill etl --from 2024-01-01 --to 2024-01-03 --yes";
const START = /^POST .*\/pipeline$/;
const printed = ({ stdout }) => /To (?:resume|retry): schedsync (.*)/.exec(stdout)[1];
const earlier = (project, day, status, id = "etl") =>
  project.addPipeline({
    name: `backfill ${id} ${tick(day)}`,
    status,
    createdAt: "2024-02-01T00:00:00Z",
    variables: { CI_PIPELINE_CREATED_AT: "earlier" },
  });
const fresh = (project) => startedTicks(project).filter((value) => value !== "earlier");
const failing = (day, status) => ({
  outcome: ({ variables }) => (variables.CI_PIPELINE_CREATED_AT === tick(day) ? status : "success"),
});

test("a pipeline gets the schedule's ref and values, its tick, and a name", async () => {
  const variables = { A: { value: "1", type: "file" }, E: { env: "KEY" }, K: { keep: true } };
  await using s = await scene(
    etlFile(
      {
        description: "Load",
        ref: "develop",
        timezone: "Europe/Berlin",
        variables,
        inputs: { nShards: 4 },
        date_input: "day",
      },
      { scope: "team" },
    ),
  );
  s.project.addSchedule({
    description: "Load",
    active: false,
    variables: { SCHEDSYNC_ID: "team/etl", E: "live-env", K: "live-kept" },
  });
  const { code, output } = await s.run("backfill etl --from 2024-01-01 --to 2024-01-01 --var X=a=b --yes", {
    env: { KEY: "local" },
  });
  const utc = "2024-01-01T01:00:00Z";
  expect(s.project.pipelines).toMatchObject([
    { ref: "develop", name: `backfill team/etl ${utc}`, inputs: { nShards: 4, day: utc } },
  ]);
  expect({ ...s.project.pipelines[0].variables }).toEqual({
    PIPELINE_NAME: "etl",
    A: { value: "1", type: "file" },
    E: "live-env",
    K: "live-kept",
    X: "a=b",
    CI_PIPELINE_CREATED_AT: utc,
    CI_PIPELINE_SOURCE: "schedule",
    CI_PIPELINE_SCHEDULE_DESCRIPTION: "Load",
    SCHEDSYNC_ID: "team/etl",
    SCHEDSYNC_BACKFILL: "true",
  });
  expect([code, output.includes("live-"), output.includes("differs from the file")]).toEqual([0, false, true]);
});

test.each([
  ["", [2, 3, 5]],
  [" --reprocess none", [5]],
  [" --reprocess all", [1, 2, 3, 4, 5]],
  [" --reverse", [5, 3, 2]],
  [" --reprocess all --stale-before 2024-01-20", [2, 3, 4, 5]],
  [" --dry-run", []],
])("with earlier runs,%s starts the days %j", async (flags, days) => {
  await using s = await scene(etlFile({ renamed_from: "old" }));
  await s.applied();
  s.project.addPipeline({ schedule: s.project.schedules[0], createdAt: "2024-01-04T02:58:00Z" });
  earlier(s.project, 1, "success", "old");
  earlier(s.project, 2, "failed");
  earlier(s.project, 3, "canceled");
  earlier(s.project, 5, "success", "another");
  expect((await s.run(`backfill etl --from 2024-01-01 --to 2024-01-05 --yes${flags}`)).code).toBe(0);
  expect(fresh(s.project)).toEqual(ticks(...days));
});

test("a running tick is followed, not doubled, and a due one is left to the schedule", async () => {
  await using s = await scene(etlFile(), { now: "2024-01-03T02:20:00Z" });
  await s.applied();
  const running = s.project.addPipeline({
    schedule: s.project.schedules[0],
    createdAt: "2024-01-02T02:03:00Z",
    status: "running",
  });
  s.gitlab.fault({ match: `/pipelines/${running.id}`, nth: 2, run: () => (running.status = "success") });
  const { runs } = (
    await s.run("backfill etl --from 2024-01-02 --to 2024-01-09 --reprocess all --yes --format json")
  ).json();
  expect([runs.map(({ status }) => status), s.gitlab.writes()]).toEqual([["success", "due"], []]);
});

test.each([
  ["etl --from 2024-01-03 --to 2024-01-01", "reversed"],
  ["elt --from 2024-01-01", 'Did you mean "etl"?'],
  ["etl --from 2024-01-01T03:00 --to 2024-01-01", "no ticks"],
  ["etl --from 2999-01-01", "future"],
  ["etl --from 01/02/2024", "YYYY-MM-DD"],
  ["etl --from 1970-01-01", "--max-runs"],
  ["etl --at 2024-01-01", "needs a time"],
  ["etl --from 2024-01-01 --var SCHEDSYNC_ID=x", "set by schedsync"],
  ["etl", "--from"],
])("backfill %s starts nothing", async (words, message) => {
  await using s = await scene(etlFile());
  const { code, stderr } = await s.run(`backfill ${words} --yes`);
  expect([code, stderr, s.gitlab.writes()]).toEqual([1, expect.stringContaining(message), []]);
});

test.each([
  [etlFile({ variables: { K: { keep: true } } }), "half-configured"],
  [etlFile({ variables: { K: { env: "NOPE" } } }), "NOPE"],
  [etlFile({}, { marker: "description" }), "date_input"],
])("a schedule that lacks something starts nothing (%#)", async (contents, message) => {
  await using s = await scene(contents);
  expect([(await s.run(THREE)).stderr, s.gitlab.writes()]).toEqual([expect.stringContaining(message), []]);
});

test("--at names instants, on the cron or off it, once each", async () => {
  await using s = await scene(etlFile());
  const command = `backfill etl --at ${tick(2)} --at 2024-01-01T13:15:00+01:00 --at ${tick(2)} --yes`;
  await s.run(command);
  await s.run(command);
  expect(startedTicks(s.project)).toEqual(["2024-01-01T12:15:00Z", tick(2)]);
});

test("the preview shows local and UTC times, clock changes, and a summary when long", async () => {
  await using s = await scene(etlFile({ cron: "30 2 * * *", timezone: "Europe/Berlin" }));
  const { code, stdout } = await s.run("backfill etl --from 2024-01-01 --to 2024-12-31");
  expect([code, s.gitlab.writes()]).toEqual([1, []]);
  expect(stdout).toMatch(
    /Mon 2024-01-01 02:30 \+01:00 +2024-01-01T01:30:00Z[^]*346 more ticks[^]*skips 02:30 on 2024-03-31[^]*twice on 2024-10-27/,
  );
});

test("ticks that got a run while the question was open are not started", async () => {
  await using s = await scene(etlFile());
  const answer = () => (earlier(s.project, 2, "success"), "y");
  expect([(await s.run(THREE.replace(" --yes", ""), { answer })).code, s.gitlab.writes()]).toEqual([1, []]);
});

describe("starting", () => {
  test("a lost reply is looked for, even when the tick had an earlier run", async () => {
    await using s = await scene(etlFile());
    earlier(s.project, 2, "failed");
    s.gitlab.fault({ match: START, nth: 2, when: "after", reset: true });
    expect((await s.run(THREE)).code).toBe(0);
    expect(s.project.pipelines.slice(1).map(({ name }) => name)).toEqual(
      ticks(1, 2, 3).map((time) => `backfill etl ${time}`),
    );
  });

  test("one that cannot be found is unknown, and not sent again", async () => {
    await using s = await scene(etlFile());
    s.gitlab.fault({ match: START, nth: 2, reply: replies.badGateway });
    const result = await s.run(`${THREE} --format json`);
    expect([result.code, result.json().runs.map(({ status }) => status)]).toEqual([
      1,
      ["success", "unknown", "success"],
    ]);
  });

  test("after kill -9 before the naming, the next run knows the pipeline and names it", async () => {
    await using s = await scene(etlFile(), { project: { workflowName: "$PIPELINE_NAME" } });
    const { child, result } = s.directory.start(THREE);
    s.gitlab.fault({ match: START, nth: 2, when: "after", run: () => (child.kill("SIGKILL"), result) });
    await result;
    await s.gitlab.idle();
    expect(s.project.pipelines[1].name).toBe("etl");
    expect((await s.run(THREE)).code).toBe(0);
    expect([startedTicks(s.project), s.project.pipelines[1].name]).toEqual([ticks(1, 2, 3), `backfill etl ${tick(2)}`]);
  });

  test.each([{ pipelineLimit: { count: 1, windowMs: 5000 } }, { activeJobsLimit: 1 }])(
    "it backs off at %j",
    async (limit) => {
      await using s = await scene(etlFile(), { ...limit, project: { outcome: () => ({ runningMs: 60 }) } });
      const { code, stderr } = await s.run(THREE);
      expect([code, startedTicks(s.project)]).toEqual([0, ticks(1, 2, 3)]);
      expect(stderr).toMatch(/Trying again in 1s[^]*Trying again in 2s/);
    },
  );

  test("--rate spaces the starts", async () => {
    await using s = await scene(etlFile());
    await s.run(`${THREE} --rate 20 --no-wait`);
    const [first, , third] = s.project.pipelines;
    expect(third.createdAt - first.createdAt).toBeGreaterThanOrEqual(6000);
  });

  test.each([
    [{ variablesRole: "no_one_allowed" }, "Minimum role to use pipeline variables"],
    [{ refusal: REFUSALS.emptyPipeline }, "schedsync validate"],
    [{ protectedBranches: { main: { push: "no_one", merge: "no_one" } } }, "push or merge"],
  ])("the refusal %j stops at the first tick", async (project, fix) => {
    await using s = await scene(etlFile(), { project });
    const { code, stderr } = await s.run(THREE);
    expect([code, stderr, s.gitlab.writes().length]).toEqual([1, expect.stringContaining(fix), 1]);
  });

  test("no more than --max-active run at once", async () => {
    await using s = await scene(etlFile(), { project: { outcome: () => ({ runningMs: 40 }) } });
    let most = 0;
    s.gitlab.afterRequest = () =>
      (most = Math.max(most, s.project.pipelines.filter(({ status }) => status !== "success").length));
    await s.run("backfill etl --from 2024-01-01 --to 2024-01-07 --max-active 2 --yes");
    expect([most, s.project.pipelines.length]).toEqual([2, 7]);
  });
});

describe("with inputs only", () => {
  const contents = etlFile({ date_input: "day" }, { marker: "description" });

  test("no variable is sent", async () => {
    await using s = await scene(contents, { project: { variablesRole: "no_one_allowed" } });
    expect([(await s.run(THREE)).code, (await s.run(THREE)).code, startedTicks(s.project)]).toEqual([
      0,
      0,
      ticks(1, 2, 3),
    ]);
  });

  test("a pipeline that may be ours stops everything, until it is ignored", async () => {
    await using s = await scene(contents);
    s.project.addPipeline({ ref: "develop" });
    s.project.addPipeline({ variables: { OTHER: "1" } });
    s.gitlab.fault({ match: START, when: "after", reset: true });
    await s.run(THREE);
    const { code, stderr } = await s.run(THREE);
    expect([code, s.project.pipelines.length]).toEqual([1, 3]);
    expect(stderr).toMatch(new RegExp(`1 API pipeline may[^]*#${s.project.pipelines[2].id}[^]*--ignore-unknown`));
    expect((await s.run(`${THREE} --ignore-unknown`)).code).toBe(0);
  });
});

describe("following", () => {
  test.each([
    ["failed", "failed"],
    ["canceled", "workflow:auto_cancel"],
    ["manual", "blocked"],
  ])("a run that ends %s is listed with its link", async (status, words) => {
    await using s = await scene(etlFile(), { project: failing(2, status) });
    const result = await s.run(THREE);
    expect([result.code, printed(result)]).toEqual([1, THREE]);
    expect(result.stdout).toMatch(
      new RegExp(`Did not succeed:\n  ${tick(2)}.*/pipelines/${s.project.pipelines[1].id}`),
    );
    expect(result.stdout).toContain(words);
  });

  test("an outage does not end it", async () => {
    await using s = await scene(etlFile());
    s.gitlab.fault({
      match: ({ line }) => line.startsWith("GET") && s.project.pipelines.length === 3,
      times: 12,
      reply: replies.badGateway,
    });
    const { code, stderr } = await s.run(THREE);
    expect([code, stderr.match(/Still waiting/g).length]).toEqual([0, 1]);
  });

  test("--depends-on-past stops at the first that does not succeed, then and later", async () => {
    await using s = await scene(etlFile(), { project: failing(2, "failed") });
    const codes = [
      (await s.run(`${THREE} --depends-on-past`)).code,
      (await s.run(`${THREE} --depends-on-past --reprocess none`)).code,
    ];
    expect([codes, startedTicks(s.project)]).toEqual([[1, 1], ticks(1, 2)]);
  });

  test("Ctrl-C in a rerun prints the command that resumes it", async () => {
    await using s = await scene(etlFile());
    for (const day of [1, 2, 3]) earlier(s.project, day, "success");
    s.gitlab.fault({ match: START, nth: 2, run: s.interrupt });
    const result = await s.run(`${THREE} --reprocess all`);
    expect([result.code, fresh(s.project), result.stdout.includes("Still running:")]).toEqual([130, ticks(1, 2), true]);
    expect([(await s.run(printed(result))).code, fresh(s.project)]).toEqual([0, ticks(1, 2, 3)]);
  });

  test("the printed command quotes values and leaves secrets to the shell", async () => {
    await using s = await scene(etlFile(), { project: failing(1, "failed") });
    const result = await s.run([...THREE.split(" "), "--var", "NOTE=it's $HOME", "--var", "API_TOKEN=hunter2"]);
    expect(printed(result)).toBe(`${THREE} --var 'NOTE=it'\\''s $HOME' --var API_TOKEN="\${API_TOKEN:?}"`);
  });
});

test("a year that is done, among other API pipelines, takes at most 15 requests", async () => {
  await using s = await scene(etlFile());
  await s.applied();
  s.gitlab.runWorker({ from: "2023-01-01T00:00:00Z", to: "2023-07-01T00:00:00Z" });
  for (let day = 181; day < 365; day++) {
    s.project.addPipeline({
      name: `backfill etl ${new Date(Date.UTC(2023, 0, 1 + day, 2)).toISOString().replace(".000", "")}`,
    });
    s.project.addPipeline({ variables: { OTHER: "1" } });
  }
  const { code, stdout } = await s.run("backfill etl --from 2023-01-01 --to 2023-12-31 --yes");
  expect([code, stdout.includes("365 to skip"), s.gitlab.writes()]).toEqual([0, true, []]);
  expect(s.gitlab.requests.length).toBeLessThanOrEqual(15);
});
