import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parse } from "yaml";
import { startSandbox } from "../sandbox/index.ts";
import { workspace } from "../support/cli.ts";
import { behaviour } from "./support.ts";

const marked = (description, id, more = {}) => ({ description, variables: { SCHEDSYNC_ID: id }, ...more });

async function importFrom(gitlab, options = "", username?) {
  using dir = workspace({}, gitlab.env(undefined, username));
  const result = await dir.run(`import ${options}`.trim());
  return { ...result, file: parse(result.stdout) };
}

/** Imports, applies, and checks that the schedules still do what they did. */
async function adopt(gitlab, projects, options = "", applyOptions = "") {
  const before = behaviour(projects);
  const imported = await importFrom(gitlab, options);
  expect(imported).toMatchObject({ code: 0 });
  expect(gitlab.writes()).toEqual([]);
  using dir = workspace({ "schedules.yml": imported.stdout }, gitlab.env());
  const applied = await dir.run(`apply --yes ${applyOptions}`.trim());
  expect(applied).toMatchObject({ code: 0 });
  expect(behaviour(projects)).toEqual(before);
  return { ...imported, output: imported.output + applied.output };
}

test.concurrent("a project's file is tidy and holds no value", async () => {
  await using gitlab = await startSandbox();
  const project = gitlab.addProject("data/a", { tags: ["v1"] });
  const common = { cron: "0 2 * * *", timezone: "London", owner: "maintainer" };
  project.addSchedule({ ...common, description: "Load it", variables: { PIPELINE_NAME: "load", V: "1.10" } });
  project.addSchedule({ ...common, description: "Clean up!", ref: "refs/tags/v1", active: false, inputs: { n: 4 } });
  const { stdout, stderr } = await adopt(gitlab, [project]);
  expect(stdout).toBe(`project: data/a

defaults:
  timezone: London

schedules:
  load:
    description: Load it
    cron: "0 2 * * *"
    variables:
      V: { keep: true }

  clean_up:
    description: Clean up!
    cron: "0 2 * * *"
    ref: refs/tags/v1
    active: false
    variables:
      PIPELINE_NAME: null
    inputs:
      "n": { keep: true }
`);
  expect(stderr).toContain("--show-values");
});

test.concurrent("schedules that apply would refuse are left out, with the way out", async () => {
  await using gitlab = await startSandbox();
  const project = gitlab.addProject("data/a", { branches: ["main", "x"], tags: ["x"] });
  for (const seed of [
    { description: "twin" },
    { description: "twin" },
    { description: "six", cron: "0 0 2 * * *" },
    { description: "zone", timezone: "GMT+2" },
    { description: "gone", ref: "refs/heads/gone" },
    { description: gitlab.env().GITLAB_TOKEN },
    { description: "fine", ref: "refs/heads/x" },
  ])
    project.addSchedule(seed);
  const { file, stdout, stderr, output } = await adopt(gitlab, [project]);
  expect(Object.keys(file.schedules)).toEqual(["fine"]);
  for (const text of [stdout, stderr])
    expect(text).toMatch(/same description[^]*six fields[^]*not a time zone[^]*"gone" does not exist[^]*import again/);
  expect(output).not.toContain(gitlab.env().GITLAB_TOKEN);
});

test.concurrent("the project's own marks keep their names, and another file's schedules stay its own", async () => {
  await using gitlab = await startSandbox();
  const project = gitlab.addProject("data/a");
  for (const seed of [{ description: "old" }, marked("Ours", "old"), marked("old", "team/old")])
    project.addSchedule(seed);
  const { file, stderr } = await adopt(gitlab, [project]);
  expect(file.scope).toBeUndefined();
  expect(project.schedules.map(({ variables }) => variables.SCHEDSYNC_ID)).toEqual(["old_2", "old", "team/old"]);
  expect(stderr).toContain('Another file manages it, as "team/old"');
});

test.concurrent("a lost file comes back with its scope, environment and marker", async () => {
  await using gitlab = await startSandbox();
  const project = gitlab.addProject("data/a");
  project.addSchedule({ description: "A [schedsync:team/first@prod]" });
  project.addSchedule({ description: "A [schedsync:team/first@test]" });
  const { file } = await adopt(gitlab, [project], "--env prod", "--env prod");
  expect(file).toMatchObject({ scope: "team", marker: "description", environments: { prod: {} } });
  expect(gitlab.writes()).toEqual([]);
});

test.concurrent("a project that forbids variables is marked in its descriptions", async () => {
  await using gitlab = await startSandbox();
  const project = gitlab.addProject("data/a", { variablesRole: "no_one_allowed" });
  project.addSchedule({ description: "Load", variables: { PIPELINE_NAME: "load" } });
  const { stderr } = await adopt(gitlab, [project]);
  expect(project.schedules[0].description).toBe("Load [schedsync:load]");
  expect(stderr).toContain("CI_PIPELINE_SCHEDULE_DESCRIPTION");
});

test.concurrent("a token that cannot read variables is refused", async () => {
  await using gitlab = await startSandbox();
  gitlab.addProject("data/a").addSchedule({ description: "a", variables: { A: "b" } });
  const result = await importFrom(gitlab, "", "developer");
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("cannot read the variables") });
});

test.concurrent("a group given as --project shares what is identical, and only that", async () => {
  await using gitlab = await startSandbox();
  const projects = ["a", "b", "sub/c", "none"].map((path) => gitlab.addProject(`org/data/${path}`));
  for (const [index, project] of projects.slice(0, 3).entries()) {
    project.addSchedule({ description: "all" });
    project.addSchedule({ description: "some", cron: index < 2 ? "0 1 * * *" : "0 5 * * *" });
  }
  const { file } = await adopt(gitlab, projects, "--project org/data");
  expect(file).toMatchObject({ scope: "org_data", projects: ["org/data/a", "org/data/b", "org/data/sub/c"] });
  expect(Object.entries(file.schedules).map(([name, { projects }]) => [name, projects])).toEqual([
    ["all", undefined],
    ["some", ["org/data/a", "org/data/b"]],
    ["some_c", ["org/data/sub/c"]],
  ]);
});

const SECRET = "glpat-0123456789abcdefghij";
const value = fc.constantFrom(
  "1.10",
  "007",
  "",
  "null",
  "  a",
  "a\r\nb",
  "${{ x }}",
  "\u001B[2J",
  "plain-value",
  SECRET,
);
const file = fc.constant({ value: "in-a-file", type: "file" });
const someOf = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const seed = (marks) =>
  fc.record({
    description: fc.constantFrom("a", "A", " a ", "b updating", "é/ü", "…", "${{ x }}", "two\nlines", "007", "c", "d"),
    cron: fc.constantFrom("0 2 * * *", "0 2 * * *", "@daily", "*/5  * * * MON", "0 9 * * 1/2"),
    timezone: fc.constantFrom("UTC", "London", "Europe/Berlin"),
    ref: fc.constantFrom("main", "refs/heads/main", "refs/heads/develop", "refs/tags/v1"),
    active: fc.boolean(),
    owner: fc.constantFrom("maintainer", "schedsync-bot"),
    variables: someOf({
      PIPELINE_NAME: fc.constantFrom("a", "", "a/b", "__proto__"),
      V: value,
      F: file,
      DB_PASSWORD: fc.constant("hunter2"),
      ...(marks && { SCHEDSYNC_ID: fc.constantFrom(...marks) }),
    }),
    inputs: someOf({ shards: fc.constantFrom(4, true, ["${{", 1]), text: value }),
  });

test.concurrent.each([
  ["--group data", undefined],
  ["--group data --show-values", ["a", "data/a", "team/b@prod"]],
  ["--project data/p0 --show-values", ["a", "b", "team/a"]],
])("import %s then apply changes only marks and owners", async (options, marks) => {
  const group = fc.array(fc.array(seed(marks), { minLength: 2, maxLength: 6 }), { minLength: 4, maxLength: 6 });
  const property = fc.asyncProperty(group, async (seeds) => {
    await using gitlab = await startSandbox();
    const projects = seeds.map((schedules, index) => {
      const project = gitlab.addProject(`data/p${index}`, { branches: ["main", "develop"], tags: ["v1"] });
      for (const schedule of structuredClone(schedules)) project.addSchedule(schedule);
      return project;
    });
    const marksOf = () => projects.flatMap(({ schedules }) => schedules.map(({ variables }) => variables.SCHEDSYNC_ID));
    const before = marksOf();
    const { output, stdout } = await adopt(gitlab, projects, options);
    const after = marksOf();
    expect(after.filter((_, index) => before[index])).toEqual(before.filter(Boolean));
    expect(after.filter(Boolean).length - before.filter(Boolean).length > 0 || stdout.includes("Left out")).toBe(true);
    const hidden = [SECRET, "hunter2", "in-a-file", ...(options.includes("--show-values") ? [] : ["plain-value"])];
    expect(hidden.filter((text) => output.includes(text))).toEqual([]);
  });
  await fc.assert(property, { seed: 11, numRuns: 2, endOnFailure: true });
});
