import { describe, expect, test } from "@jest/globals";
import { scene, startedTicks } from "../support/scene.ts";

const file = { schedules: { etl: { cron: "0 2 * * *" } } };

test("history shows 30 ticks with durations, and its command fills the gaps", async () => {
  await using s = await scene(file, { now: "2024-02-10T12:00:00Z" });
  await s.applied();
  const outcomes = { 3: "dropped", 6: "failed" };
  const run = ({ at }) => outcomes[new Date(at).getUTCDate()] ?? { status: "success", duration: 200 };
  s.gitlab.runWorker({ from: "2024-01-10T00:00:00Z", to: s.clock.now(), run });

  const { stdout } = await s.run("history etl");
  expect(stdout).toMatch(/✓ 2024-01-12 02:00 3m 20s[^]*✓ 28 succeeded {3}✗ 1 failed {3}○ 1 missed/);
  await s.run(`${/To fill the gaps: schedsync (.*)/.exec(stdout)[1]} --yes`);
  expect(startedTicks(s.project)).toEqual(["2024-02-03T02:00:00Z", "2024-02-06T02:00:00Z"]);
  const { runs, backfill_command } = (
    await s.run("history etl --from 2024-02-03 --to 2024-02-04 --format json")
  ).json();
  expect([runs.map(({ status, backfilled }) => [status, backfilled]), backfill_command]).toEqual([
    [
      ["success", true],
      ["success", false],
    ],
    null,
  ]);
});

describe("run", () => {
  test.each([
    ["success", 0],
    ["failed", 1],
    ["manual", 1],
  ])("--wait on a pipeline that ends %s exits with %i", async (status, code) => {
    await using s = await scene(file, { project: { outcome: () => status } });
    await s.applied();
    s.project.addPipeline({ schedule: s.project.schedules[0] });
    const result = await s.run("run etl --wait --format json");
    expect([result.code, result.json()]).toMatchObject([code, { status, pipeline_id: s.project.pipelines[1].id }]);
  });

  test("a play whose reply is lost is not sent again", async () => {
    await using s = await scene(file);
    await s.applied();
    s.gitlab.fault({ match: "/play", when: "after", reset: true });
    expect([(await s.run("run etl --wait")).code, s.gitlab.writes().length]).toEqual([0, 1]);
  });

  test("a schedule that is missing or half-built is not played", async () => {
    await using s = await scene(file);
    expect((await s.run("run etl")).stderr).toContain("not in GitLab yet");
    s.project.addSchedule({ description: "etl [schedsync:etl updating]", active: false });
    expect([(await s.run("run etl")).stderr, s.gitlab.writes()]).toEqual([
      expect.stringContaining("half-configured"),
      [],
    ]);
  });
});
