import { describe, expect, test } from "@jest/globals";
import { scene } from "../support/scene.ts";

const NOW = "2024-02-10T12:40:00Z";
const SERVERS = {
  "self-managed": {},
  "GitLab.com Free": { workerCron: "*/5 * * * *", dailyLimit: 24 },
  "GitLab.com paid": { workerCron: "*/5 * * * *", dailyLimit: 288 },
};

/** A schedule that has run since 7 February. */
async function running(settings = {}, { run, until = NOW, ...server } = {}) {
  const s = await scene(
    { schedules: { etl: { cron: "0 2 * * *", ref: "develop", ...settings } } },
    { now: NOW, ...server },
  );
  await s.applied();
  s.gitlab.runWorker({ from: "2024-02-07T00:00:00Z", to: until, run });
  return s;
}

async function check(s, options = {}) {
  const result = await s.run("status --check --format json", options);
  const { schedules } = result.json();
  return [result.code, ...schedules.flatMap(({ problems }) => problems.map(({ code }) => code))];
}

const since =
  (instant, outcome) =>
  ({ at }) =>
    at >= Date.parse(instant) ? outcome : "success";

describe.each(Object.entries(SERVERS))("on %s", (_, server) => {
  const crons = [
    "* * * * *",
    "*/15 * * * *",
    "0 * * * *",
    "7 * * * *",
    "58 23 * * *",
    "10,20 9 * * *",
    "35 12 * * *",
    "0 0 1 * *",
  ];
  test.each(crons)("a healthy %s raises no alarm", async (cron) => {
    await using s = await running({ cron }, server);
    expect(await check(s)).toEqual([0]);
  });

  test.each(["*/15 * * * *", "0 * * * *", "7 2 * * *"])(
    "%s that GitLab advances with no pipeline is noticed",
    async (cron) => {
      await using s = await running({ cron }, { ...server, run: since("2024-02-09T00:00:00Z", "dropped") });
      expect(await check(s)).toEqual([2, "missed_ticks"]);
    },
  );
});

test.each([
  ["deleted", (s) => s.project.schedules.pop(), ["not_applied"]],
  ["paused", (s, live) => (live.active = false), ["drifted"]],
  ["edited", (s, live) => (live.cron = "0 5 * * *"), ["drifted"]],
  ["ownerless", (s, live) => (live.owner = "nobody"), ["owner_missing"]],
  [
    "with a blocked owner",
    (s, live) => ((live.owner = "maintainer"), (s.gitlab.users.maintainer.state = "blocked")),
    ["owner_blocked"],
  ],
  ["without its branch", (s) => delete s.project.branches.develop, ["ref_missing"]],
  ["with no next run", (s, live) => (live.nextRunAt = null), ["no_next_run"]],
  ["failing", (s) => (s.project.pipelines.at(-1).status = "failed"), ["last_run_failed"]],
  ["undeclared", (s) => s.declare({ schedules: {} }), ["not_declared"]],
])("a schedule that is %s", async (_, change, problems) => {
  await using s = await running();
  change(s, s.project.schedules[0]);
  expect(await check(s)).toEqual([2, ...problems]);
  expect((await s.run("status")).code).toBe(0);
});

test("a worker that has stopped is noticed", async () => {
  await using s = await running({}, { until: "2024-02-08T12:00:00Z" });
  expect(await check(s)).toEqual([2, "overdue", "missed_ticks"]);
});

test("ticks before the last edit, and a pause under active: keep, are no problem", async () => {
  await using s = await running({ active: "keep" }, { run: () => "dropped" });
  s.project.schedules[0].updatedAt = Date.parse("2024-02-10T02:30:00Z");
  expect(await check(s)).toEqual([0]);
  Object.assign(s.project.schedules[0], { active: false, updatedAt: 0 });
  expect(await check(s)).toEqual([0]);
});

test.each(["failed", "dropped"])("a backfill clears a %s run", async (outcome) => {
  await using s = await running({}, { run: since("2024-02-10T00:00:00Z", outcome) });
  expect((await check(s))[0]).toBe(2);
  await s.run("backfill etl --from 2024-02-10 --yes");
  expect(await check(s)).toEqual([0]);
});

test("the check's own failed run does not keep it failing", async () => {
  await using s = await running({}, { run: () => "failed" });
  expect(await check(s, { env: { SCHEDSYNC_ID: "etl" } })).toEqual([0]);
});

test("a slowed schedule and an expiring token are noted without failing", async () => {
  await using s = await running({ cron: "*/15 * * * *" }, SERVERS["GitLab.com Free"]);
  const env = { GITLAB_TOKEN: s.gitlab.addToken("schedsync-bot", { expiresAt: "2024-02-20" }) };
  const { code, stdout } = await s.run("status --check", { env });
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(
      /every 15 minutes.*@schedsync-bot +✓+…* +1m 0s +Sat 2024-02-10 13:00[^]*expires on 2024-02-20[^]*less often/,
    ),
  ]);
});

test("Prometheus gets three gauges for each schedule", async () => {
  await using s = await running({}, { run: () => ({ status: "success", duration: 90 }) });
  const samples = (await s.run("status --format prometheus")).stdout
    .split("\n")
    .filter((line) => line.startsWith("schedsync"));
  const labels = '{project="data/warehouse",schedule="etl"}';
  expect(samples).toEqual([
    `schedsync_last_success_timestamp_seconds${labels} ${Math.floor(s.project.pipelines.at(-1).finishedAt / 1000)}`,
    `schedsync_last_duration_seconds${labels} 90`,
    `schedsync_problems${labels} 0`,
  ]);
});

test.each([
  ["* * * * *", "12:00", 50],
  ["*/15 * * * *", "05:00", 35],
  ["1 * * * *", "05:00", 2],
])("on GitLab.com Free, %s with its %s run %i minutes late raises no alarm", async (cron, time, minutes) => {
  const slot = Date.parse(`2024-02-10T${time}:00Z`);
  const pending = slot + minutes * 60_000 > Date.parse(NOW);
  const run = ({ at }) => (at === slot ? { lateMs: minutes * 60_000 } : undefined);
  await using s = await running({ cron }, { ...SERVERS["GitLab.com Free"], run, until: pending ? slot - 1 : NOW });
  s.project.schedules[0].updatedAt = 0;
  expect(await check(s)).toEqual([0]);
});

test.each(["0 * * * *", "*/15 * * * *"])(
  "%s, resumed by hand a minute after the worker passed, raises no alarm",
  async (cron) => {
    await using s = await running({ cron }, { run: since("2024-02-09T00:00:00Z", "dropped") });
    s.project.schedules[0].updatedAt += 60_000;
    expect(await check(s)).toEqual([0]);
    expect((await s.run("status")).stdout).toMatch(/had no run\. Unless it was paused .*schedsync backfill/);
  },
);

test("a schedule that has just been resumed is not overdue", async () => {
  await using s = await running({}, { until: "2024-02-08T00:00:00Z" });
  s.project.schedules[0].updatedAt = Date.parse(NOW) - 60_000;
  expect(await check(s)).toEqual([0]);
});

test("a stop is noticed on a server whose worker is always minutes late", async () => {
  const dropped = since("2024-02-09T00:00:00Z", "dropped");
  await using s = await running({}, { run: (pickUp) => ({ status: dropped(pickUp), lateMs: 240_000 }) });
  s.project.schedules[0].updatedAt += 235_000;
  expect(await check(s)).toEqual([2, "missed_ticks"]);
});
