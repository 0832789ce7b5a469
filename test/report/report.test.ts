import { expect, test } from "@jest/globals";
import { DAY, formatUtc, MINUTE } from "../../src/cron/time.ts";
import { backfillName } from "../../src/runs/run.ts";
import { applied, DAILY, HOSTILE, runFiveDays } from "./support.ts";

const NIGHTLY = `schedules:\n  nightly:\n    cron: "${DAILY}"\n`;

const statesIn = (page) => [...page.matchAll(/<td><(?:a|span) class="mark (\w+)"/g)].map(([, state]) => state);
const textOf = (page) =>
  page
    .replace(/<(script|style)>.*?<\/\1>/gs, "")
    .replace(/<[^>]+>/g, " ")
    .replace(/\s+/g, " ");
const chartsIn = (page) =>
  [...page.matchAll(/data-chart="(.*?)"/g)].map(([, json]) => JSON.parse(json.replaceAll("&quot;", '"')));
/** The sandbox's worker starts a run three minutes and a moment after the hour. */
const tickOf = ({ createdAt }) => createdAt - 3 * MINUTE - 2000;

test("shows each day's outcome since the schedule was made, and the command for the gaps", async () => {
  await using world = await applied(NIGHTLY);
  const { gitlab, project, directory } = world;
  const [first, failed] = runFiveDays(gitlab, [{ duration: 100 }, "failed", "dropped", "dropped", { duration: 30 }]);
  project.addPipeline({ name: backfillName("nightly", tickOf(first) + 3 * DAY), duration: 50 });

  const { code, stdout: page } = await directory.run("report");
  expect(code).toBe(0);
  expect(statesIn(page)).toEqual(["succeeded", "failed", "missed", "backfilled", "succeeded"]);
  expect(page).toContain(`class="mark failed" href="${project.webUrl}/-/pipelines/${failed.id}"`);
  expect(textOf(page)).toContain("Schedules 1 Success 60% Failed 1 Missed 1 No problems");
  expect(textOf(page)).toContain(
    `Fill 2 gaps schedsync backfill nightly --from ${formatUtc(tickOf(failed))} --to ${formatUtc(tickOf(failed) + DAY)}`,
  );

  const [load, duration, rate] = chartsIn(page).map(({ series }) => Object.values(series)[0]);
  expect(load).toHaveLength(168);
  expect(load.filter(Boolean)).toEqual([1, 1, 1, 1, 1, 1, 1]);
  expect(duration.filter(Boolean)).toEqual([100, 60, 50, 30]);
  expect(rate.filter(Boolean).slice(0, 5)).toEqual([100, 50, 33, 50, 60]);
});

test("a paused schedule misses nothing and adds no load", async () => {
  await using world = await applied(`${NIGHTLY}    active: keep\n`);
  runFiveDays(world.gitlab, ["success", "success", "success", "dropped", "dropped"]);
  world.project.schedules[0].active = false;

  const { stdout: page } = await world.directory.run("report");
  expect(statesIn(page)).toEqual(["succeeded", "succeeded", "succeeded", "paused", "paused"]);
  expect(textOf(page)).toContain("Success 100% Failed 0 Missed 0 No problems");
  expect(textOf(page)).toContain("0 ticks of 0 active schedules");
  expect(page).not.toContain("schedsync backfill");
});

test("ticks that GitLab merged are no gaps", async () => {
  await using world = await applied('schedules:\n  often:\n    cron: "*/5 * * * *"\n');
  world.gitlab.runWorker({ from: Date.now() - 3 * DAY });

  const { stdout: page } = await world.directory.run("report --days 3");
  expect(page).toContain(": 144 succeeded, 144 merged.");
  expect(textOf(page)).toContain("Success 100% Failed 0 Missed 0 No problems");
  expect(page).not.toContain("schedsync backfill");
});

test("lists schedules that are not applied or no longer declared", async () => {
  await using world = await applied(NIGHTLY);
  world.directory.write({ "schedules.yml": NIGHTLY.replace("nightly", "fresh") });

  const { code, stdout: page } = await world.directory.run("report");
  expect(code).toBe(0);
  expect(statesIn(page)).toEqual([]);
  expect(textOf(page)).toMatch(/2 problems fresh It is not in GitLab.* nightly It is in GitLab but no longer/);
});

test("names each schedule's jobs, and those that share an hour", async () => {
  const ci = `load:\n  script: x\n  rules: [{ if: $PIPELINE_NAME == "nightly" }]\nship:\n  stage: deploy\n  script: x\n  when: manual\n`;
  await using world = await applied(`${NIGHTLY}  other:\n    cron: "${DAILY}"\n`, { seed: { ci } });

  const text = textOf((await world.directory.run("report")).stdout);
  expect(text).toMatch(/Jobs test load deploy ship manual other .* Jobs deploy ship manual/);
  expect(text).toContain("and 6 more hours like it 2 ticks of 2 schedules: nightly, other");
});

test("holds no value and no token, and other people's text stays text", async () => {
  await using world = await applied(`${NIGHTLY}    variables: { A: typed-value }\n    inputs: { b: typed-input }\n`);
  const { gitlab, project, directory } = world;
  const token = gitlab.env().GITLAB_TOKEN;
  project.schedules[0].variables.A = "live-value";
  directory.write({
    "schedules.yml": `${directory.read("schedules.yml")}    description: ${JSON.stringify(`${HOSTILE} ${token}`)}\n`,
  });

  await directory.run("report --output report.html");
  const page = directory.read("report.html");
  for (const text of ["typed-value", "typed-input", "live-value", token, "<img"]) expect(page).not.toContain(text);
  expect(page).toContain("&lt;img src=x onerror=&quot;");
});

test("a project that cannot be read comes first, and fails the command", async () => {
  const file = `scope: team\nprojects: [data/a, data/b]\n${NIGHTLY}`;
  await using world = await applied(file, { projects: ["data/a", "data/b"] });
  world.project.schedules[0].active = false;
  world.gitlab.projects[1].members = { "schedsync-bot": null };

  const result = await world.directory.run("report --output out.html --format json");
  expect(result.code).toBe(1);
  expect(result.json()).toEqual({
    output: "out.html",
    days: 30,
    schedules: 1,
    problems: 2,
    errors: [expect.stringMatching(/^data\/b: /)],
  });
  expect(textOf(world.directory.read("out.html"))).toMatch(
    /2 problems Could not be read data\/b: .* nightly It is paused/,
  );
});

test("--output makes its folder and replaces an earlier report", async () => {
  await using world = await applied(NIGHTLY);
  const { directory } = world;
  await directory.run("report --output public/index.html");
  const again = await directory.run("report --output public/index.html --days 7");
  expect(again).toMatchObject({ code: 0, stdout: "", stderr: "Wrote public/index.html: 1 schedule, 0 problems.\n" });
  expect(textOf(directory.read("public/index.html"))).toContain("7 days, as of");

  const refusals = await Promise.all([directory.run("report --output public"), directory.run("report --format json")]);
  expect(refusals).toMatchObject([
    { code: 1, stderr: expect.stringContaining("Cannot write public (EISDIR") },
    { code: 1, stderr: expect.stringContaining("Pass --output FILE") },
  ]);
});
