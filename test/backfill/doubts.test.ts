import { describe, expect, test } from "@jest/globals";
import { replies } from "../sandbox/index.ts";
import { etlFile, scene } from "../support/scene.ts";

const ONE = "backfill etl --from 2024-01-01 --to 2024-01-01 --yes";
const REMOTE = "include: https://example.com/ci.yml\n";

test.each([{}, { ".gitlab-ci.yml": REMOTE }])(
  "a pipeline that an unseen workflow:name may have named is not doubled (%j)",
  async (files) => {
    await using s = await scene(etlFile({ date_input: "day" }, { marker: "description" }), {
      files,
      project: { workflowName: "Nightly" },
    });
    s.gitlab.fault({ match: /^POST .*\/pipeline$/, when: "after", reset: true });
    await s.run(ONE);
    expect([(await s.run(ONE)).stderr, s.project.pipelines.length]).toEqual([
      expect.stringContaining("--ignore-unknown"),
      1,
    ]);
  },
);

test("jobs that may differ from the schedule's are named", async () => {
  await using s = await scene(etlFile(), {
    files: { ".gitlab-ci.yml": `${REMOTE}load: { script: x, only: [schedules] }\n` },
  });
  expect((await s.run(`${ONE} --dry-run`)).stderr).toContain("may differ in load");
});

describe("a backfill from before the file had a scope or environments", () => {
  const now = etlFile({ renamed_from: "old" }, { scope: "team", environments: { production: {} } });
  const command = `${ONE} --env production`;

  test.each(["etl", "team/etl", "etl@production", "old"])(
    "as %s is not doubled without --ignore-unknown",
    async (id) => {
      await using s = await scene(now);
      const name = `backfill ${id} 2024-01-01T02:00:00Z`;
      s.project.addPipeline({ name });
      expect(await s.run(command)).toMatchObject({ code: 1, stderr: expect.stringContaining(name) });
      expect(s.project.pipelines).toHaveLength(1);
      expect((await s.run(`${command} --ignore-unknown`)).code).toBe(0);
      expect(s.project.pipelines).toHaveLength(2);
    },
  );

  test.each([
    ["on another ref", { ref: "develop" }],
    ["that failed", { status: "failed" }],
    ["of another day", { name: "backfill etl 2024-01-02T02:00:00Z" }],
    ["of another environment", { name: "backfill etl@staging 2024-01-01T02:00:00Z" }],
  ])("%s holds nothing up", async (_, pipeline) => {
    await using s = await scene(now);
    s.project.addPipeline({ name: "backfill etl 2024-01-01T02:00:00Z", ...pipeline });
    expect((await s.run(command)).code).toBe(0);
    expect(s.project.pipelines).toHaveLength(2);
  });
});

test("a proxy's 404 is an outage, not a deleted pipeline", async () => {
  await using s = await scene(etlFile());
  s.gitlab.fault({ match: /^GET .*\/pipelines\/\d+$/, reply: replies.notFoundPage });
  expect((await s.run(ONE)).code).toBe(0);
});

test("an archived project is named as the cause", async () => {
  await using s = await scene(etlFile(), { project: { archived: true } });
  expect([(await s.run(ONE)).stderr, s.gitlab.writes()]).toEqual([expect.stringContaining("is archived"), []]);
});

test("a tick stays due after a failed play, while the schedule has yet to start it", async () => {
  await using s = await scene(etlFile({ cron: "7 2 * * *" }), { now: "2024-01-01T02:30:00Z" });
  await s.applied();
  const [schedule] = s.project.schedules;
  schedule.nextRunAt = Date.parse("2024-01-01T03:00:00Z");
  s.project.addPipeline({ schedule, status: "failed", createdAt: "2024-01-01T02:15:00Z" });
  expect([(await s.run(`${ONE} --format json`)).json().runs[0].status, s.gitlab.writes()]).toEqual(["due", []]);
});

test("a success outranks an older run that is blocked", async () => {
  await using s = await scene(etlFile());
  for (const status of ["manual", "success"])
    s.project.addPipeline({ name: "backfill etl 2024-01-01T02:00:00Z", status });
  expect([(await s.run(ONE)).code, s.gitlab.writes()]).toEqual([0, []]);
});
