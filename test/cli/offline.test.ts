import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { parse, stringify } from "yaml";
import { createProgram } from "../../src/cli/program.ts";
import { workspace } from "../support/cli.ts";

const FILE = 'schedules:\n  etl:\n    cron: "30 4 * * mon-fri"\n    timezone: Europe/Berlin\n';
const JOB = 'load:\n  script: x\n  rules: [{ if: $PIPELINE_NAME == "etl" }]\n';

test.each(createProgram(async () => {}).commands.map((command) => command.name()))(
  "%s --help has an example that parses",
  async (name) => {
    using directory = workspace();
    const [, example] = /Example:\n {2}schedsync (.*)/.exec((await directory.run(`${name} --help`)).stdout);
    let ran = false;
    const words = example.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    await createProgram(async () => void (ran = true)).parseAsync(words, { from: "user" });
    expect([words[0], ran]).toEqual([name, true]);
  },
);

test("init gives a file and jobs that validate together, and never overwrites", async () => {
  using directory = workspace();
  directory.write({ ".gitlab-ci.yml": (await directory.run("init")).stdout });
  expect(await directory.run("validate --strict")).toMatchObject({
    code: 0,
    stdout: "Valid: 2 schedules.\n",
    stderr: "",
  });
  directory.write({ "schedules.yml": FILE });
  expect([(await directory.run("init")).code, directory.read("schedules.yml")]).toEqual([1, FILE]);
});

test("next gives ticks strictly after an instant, with or without a file", async () => {
  using directory = workspace({ "schedules.yml": FILE });
  const after = ["--after", "2024-03-29T03:30:00Z", "--count", "2", "--format", "json"];
  const ticks = ["2024-04-01T02:30:00Z", "2024-04-02T02:30:00Z"];
  expect((await directory.run(["next", ...after])).json()).toMatchObject([{ name: "etl", ticks }]);
  using empty = workspace();
  const tried = await empty.run(["next", "--cron", "30 4 * * 1-5", "--timezone", "Berlin", ...after]);
  expect(tried.json()).toMatchObject([{ ticks }]);
});

test("render never holds a value from the environment", async () => {
  using directory = workspace({ "schedules.yml": `${FILE}    variables: { KEY: { env: KEY } }\n` }, { KEY: "hunter2" });
  expect((await directory.run("render --format json")).json()[0].variables).toEqual({
    PIPELINE_NAME: "etl",
    KEY: { env: "KEY" },
  });
});

describe("finding the file", () => {
  test("it is found from below, up to the repository's root and no further", async () => {
    using directory = workspace({ ".git/x": "", ".gitlab/schedules.yml": FILE, "a/b/x": "", "inner/.git/x": "" });
    const codes = await Promise.all(
      ["a/b", "inner"].map(async (cwd) => (await directory.run("validate", { cwd })).code),
    );
    expect(codes).toEqual([0, 1]);
  });

  test("no file beside it is ever run", async () => {
    const trap = 'process.getBuiltinModule("node:fs").writeFileSync("ran", "");';
    const names = ["js", "cjs", "mjs", "ts"].flatMap((end) => [
      `.config/config.${end}`,
      `schedsync.config.${end}`,
      `.schedsyncrc.${end}`,
    ]);
    using directory = workspace({
      ...Object.fromEntries([...names, "trap.js"].map((name) => [name, trap])),
      "package.json": JSON.stringify({ cosmiconfig: { $import: "./trap.js" }, schedsync: { $import: "./trap.js" } }),
      "schedules.yml": FILE,
    });
    const codes = [(await directory.run("validate")).code, (await directory.run("validate -c trap.js")).code];
    directory.write({ "schedules.yml": `$import: ./trap.js\n${FILE}` });
    codes.push((await directory.run("validate")).code);
    expect([codes, existsSync(join(directory.path, "ran"))]).toEqual([[0, 1, 1], false]);
  });
});

describe("validate against the CI file", () => {
  const DEPLOY = `${JOB}deploy:\n  script: x\n  rules: [{ if: $CI_COMMIT_BRANCH == "main" }]\n`;

  test("a misspelt name is an error, in GitLab's Code Quality form too", async () => {
    using directory = workspace({ "schedules.yml": FILE, ".gitlab-ci.yml": JOB.replace("etl", "elt") });
    const result = await directory.run("validate --format codequality");
    expect([result.code, result.stderr]).toEqual([1, expect.stringContaining('Did you mean "elt"?')]);
    expect(result.json()).toContainEqual(
      expect.objectContaining({
        check_name: expect.stringContaining("no-jobs"),
        location: { path: "schedules.yml", lines: { begin: 2 } },
      }),
    );
  });

  test("a deploy job on main is pointed out though the default branch is unknown", async () => {
    using directory = workspace({ "schedules.yml": FILE, ".gitlab-ci.yml": DEPLOY });
    const { code, stderr } = await directory.run("validate");
    expect([code, (await directory.run("validate --strict")).code]).toEqual([0, 1]);
    expect(stderr).toContain('"deploy" runs on a push and also on the schedule "etl", if the default branch is main.');
  });

  test.each([
    ["main", 1],
    ["trunk", 0],
  ])("the default branch %s is taken from the clone", async (branch, exit) => {
    using directory = workspace({ "schedules.yml": FILE, ".gitlab-ci.yml": DEPLOY });
    for (const words of [
      "init -q",
      "remote add origin git@example.com:a/b.git",
      `symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/${branch}`,
    ])
      execFileSync("git", words.split(" "), { cwd: directory.path });
    const { code, stderr } = await directory.run("validate --strict");
    expect([code, stderr.includes("default branch")]).toEqual([exit, false]);
  });
});

test("--format may come first, and is checked for its command", async () => {
  using directory = workspace({ "schedules.yml": FILE });
  expect((await directory.run("--format json validate")).json().valid).toBe(true);
  expect(await directory.run("render --format mermaid")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("text, json"),
  });
});

test("what render prints reads back as what was typed", async () => {
  const [variables, inputs] = [{ A: "a\tb", B: "1.10" }, { list: [{ keep: "yes", on: true }] }];
  using directory = workspace({
    "schedules.yml": stringify({ schedules: { etl: { cron: "@daily", variables, inputs } } }),
  });
  expect(parse((await directory.run("render")).stdout)).toMatchObject([{ variables, inputs }]);
});

test.each([
  [["next", "--cron", "H 2 * * *"], "H depends on a project"],
  [["render"], "picks none"],
])("%j is refused", async (words, message) => {
  using directory = workspace({ "schedules.yml": `${FILE}    projects: [other/*]\n` }, { GITLAB_PROJECT: "a/b" });
  expect(await directory.run(words)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});
