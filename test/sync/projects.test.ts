import { expect, test } from "@jest/globals";
import { scene } from "../support/scene.ts";

const file = (projects, schedules = { a: { cron: "0 2 * * *" } }) => ({ scope: "team", projects, schedules });

test("patterns take a group's own projects, and each gets its own default branch", async () => {
  await using s = await scene(file(["data/*", "data/warehouse"]));
  const trunk = s.gitlab.addProject("data/lake", { defaultBranch: "trunk" });
  const others = [
    s.gitlab.addProject("data/sub/deep"),
    s.gitlab.addProject("data/old", { archived: true }),
    s.gitlab.addProject("ops/shared", { sharedWith: ["data"] }),
  ];
  await s.applied();
  expect([s.project, trunk].map(({ schedules }) => schedules.map(({ ref }) => ref))).toEqual([
    ["refs/heads/main"],
    ["refs/heads/trunk"],
  ]);
  expect(others.map(({ schedules }) => schedules.length)).toEqual([0, 0, 0]);
  s.declare(file(["data/**"]));
  await s.applied();
  expect(others.map(({ schedules }) => schedules.length)).toEqual([1, 0, 0]);
});

test("a project that fails does not stop the others", async () => {
  await using s = await scene(file(["data/nope", "data/strict", "nogroup/*", "data/warehouse"]));
  const strict = s.gitlab.addProject("data/strict", { variablesRole: "no_one_allowed" });
  const { code, stderr } = await s.run("apply --yes");
  expect([code, strict.schedules.length, s.project.schedules.length]).toEqual([1, 0, 1]);
  expect(stderr).toMatch(
    /data\/strict: .*pipeline variables[^]*nogroup\/\*: .*Group Not Found[^]*data\/nope: .*Project Not Found/,
  );
});

test("100 projects show one plan, and once applied are read in five requests", async () => {
  await using s = await scene(file(["fleet/*"]));
  for (let index = 0; index < 100; index++) s.gitlab.addProject(`fleet/p${index}`);
  const { stdout } = await s.run("apply --yes");
  expect([stdout.match(/\+ a /g).length, stdout.includes("100 projects: fleet/p0")]).toEqual([1, true]);
  s.gitlab.clearLog();
  expect((await s.run("plan --format json")).json().summary).toMatchObject({ create: 0, update: 0, unchanged: 100 });
  expect(s.gitlab.requests).toHaveLength(5);
});

test("--project selects from the list, and a NAME in several asks for it", async () => {
  await using s = await scene(file(["data/*"]));
  const lake = s.gitlab.addProject("data/lake");
  expect((await s.run("plan --project ops/x")).stderr).toContain("not one of this file's projects");
  expect((await s.run("history a")).stderr).toContain("Choose one with --project");
  await s.run("apply --yes --project data/lake");
  expect([lake.schedules.length, s.project.schedules.length]).toEqual([1, 0]);
});

test("a schedule that picks none of a group's projects is an error", async () => {
  await using s = await scene(file(["data/*"], { a: { cron: "@daily", projects: ["*/wharehouse"] } }));
  expect((await s.run("plan")).stderr).toMatch(/^schedules.yml:\d+:\d+: .*picks none/);
});

test("plan, next and backfill agree on H", async () => {
  await using s = await scene(file(["data/warehouse"], { a: { cron: "H H * * *" } }));
  await s.applied();
  const [{ cron, ticks }] = (await s.run("next --after 2024-01-01T00:00:00+00:01 --count 1 --format json")).json();
  expect(s.project.schedules[0].cron).toBe(cron);
  expect(
    (await s.run("backfill a --from 2024-01-01 --to 2024-01-01 --dry-run --format json")).json().runs[0].tick,
  ).toBe(ticks[0]);
});

test("a renamed project keeps its schedules, and takes writes", async () => {
  await using s = await scene(file(["data/warehouse"], { a: { cron: "H 2 * * *", projects: ["*/warehouse"] } }));
  await s.applied();
  s.gitlab.moveProject(s.project, "data/dwh");
  s.project.schedules[0].active = false;
  expect((await s.run("apply --yes --format json")).json().changes).toMatchObject([
    { action: "update", project: "data/dwh", fields: [{ field: "active" }] },
  ]);
  expect(s.project.schedules[0].active).toBe(true);
});

test("destroy deletes this file's schedules only, even in a project that left the file", async () => {
  await using s = await scene(file(["data/warehouse"], { a: { cron: "@daily" }, b: { cron: "@daily" } }));
  await s.applied();
  s.project.addSchedule({ description: "by hand" });
  s.project.addSchedule({ description: "theirs", variables: { SCHEDSYNC_ID: "other/a" } });
  s.declare(file(["data/lake"]));
  expect([(await s.run("destroy --project data/warehouse")).code, s.gitlab.writes()]).toEqual([1, []]);
  expect((await s.run("destroy --project data/warehouse --yes")).code).toBe(0);
  expect(s.project.schedules.map(({ description }) => description)).toEqual(["by hand", "theirs"]);
});
