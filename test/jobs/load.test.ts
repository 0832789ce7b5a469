import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { configFromMergedYaml, loadCheckoutConfig, mayNamePipelines } from "../../src/jobs/load.ts";
import { declaredPipeline } from "../../src/jobs/pipeline.ts";
import { selectJobs } from "../../src/jobs/select.ts";
import { workspace } from "../support/cli.ts";
import { declare, select, verdicts, withConfig } from "./support.ts";

const MAIN = ".gitlab-ci.yml";
const job = (name) => `${name}: { script: x }`;
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

function selectFrom(config, schedule = {}) {
  const { schedules, checkout } = declare({ etl: schedule });
  return selectJobs(config, declaredPipeline(schedules[0], checkout));
}

describe("files", () => {
  test("a missing file is undefined", () => expect(withConfig({}, (config) => config)).toBeUndefined());

  test("broken YAML is an error with its position, in an include too", () => {
    const files = {
      [MAIN]: "include: [{ local: ci/a.yml, rules: [{ if: $PIPELINE_NAME }] }]",
      "ci/a.yml": "a: 1\nb: c: d",
    };
    expect(() => select(files)).toThrow(/^ci\/a\.yml:2:/);
  });

  test("what GitLab's parser forgives is read", () => {
    const text = `
a:
  script:
    - ssh host "
      run
      "
    - |
      [ it's
    - "x"# comment
  rules:
    - if: '$CI_COMMIT_TAG ||
      $PIPELINE_NAME == "etl"'
b:
  needs: [
  a, # it's ]
  "a"
]
`;
    const { jobs } = select(text);
    expect(jobs).toMatchObject([{ verdict: "runs" }, { position: { line: 13 }, needs: [{ job: "a" }, { job: "a" }] }]);
  });

  test.each(["- a list", "text", "a: {}\n---\nb: {}"])("%j is unknown", (text) => {
    expect(select(text)).toMatchObject({ refusal: undefined, unseen: expect.any(String) });
  });

  test("nothing outside the root is read", () => {
    const includes = ["../outside/a.yml", "link.yml", "folder/a.yml", "folder/*.yml", "../outside/*.yml"];
    using space = workspace({ "outside/a.yml": "a: b: c", [`root/${MAIN}`]: `include: ${JSON.stringify(includes)}` });
    const root = join(space.path, "root");
    symlinkSync("../outside/a.yml", join(root, "link.yml"));
    symlinkSync("../outside", join(root, "folder"));
    expect(selectFrom(loadCheckoutConfig(root, MAIN))).toMatchObject({ jobs: [], unseen: expect.any(String) });
    expect(() => loadCheckoutConfig(root, "link.yml")).toThrow("leads out of the repository");
  });

  test("workflow:name is found in an include", () => {
    expect(withConfig({ [MAIN]: "include: a.yml", "a.yml": "workflow: { name: x }" }, mayNamePipelines)).toBe(true);
    expect(withConfig(job("a"), mayNamePipelines)).toBe(false);
  });
});

describe("includes", () => {
  test.each([
    ["/ci/a.yml", ["a"]],
    ["ci/*.yml", ["a"]],
    ["ci/**.yml", ["a", "etl"]],
    ["ci/**/*.yml", ["etl"]],
    ["ci/deep/$PIPELINE_NAME.yml", ["etl"]],
  ])("%s", (path, names) => {
    const files = { [MAIN]: `include: ${path}`, "ci/a.yml": job("a"), "ci/deep/etl.yml": job("etl") };
    expect(Object.keys(verdicts(select(files)))).toEqual(names);
  });

  test("later files win, and the including file last", () => {
    const files = {
      [MAIN]: "include: [1.yml, 2.yml]\nb: { only: [schedules] }",
      "1.yml": "a: { only: [schedules], stage: build }",
      "2.yml": "a: { only: [tags] }\nb: { only: [tags] }",
    };
    expect(select(files).jobs).toMatchObject([{ verdict: "skipped", stage: "build" }, { verdict: "runs" }]);
  });

  test.each([
    [`$PIPELINE_NAME == "etl"`, { a: "runs", b: "skipped", c: "runs" }],
    [`$PIPELINE_NAME == "other"`, { b: "runs", c: "runs" }],
    ["$X", { a: "unknown", b: "unknown", c: "runs" }],
  ])("with the rule %s", (condition, expected) => {
    const files = {
      [MAIN]: `include: [{ local: a.yml, rules: [{ if: '${condition}' }] }]\n${job("b")}\n${job("c")}`,
      "a.yml": `${job("a")}\nb: { only: [tags] }`,
    };
    expect(verdicts(select(files))).toEqual(expected);
  });

  test.each([
    "https://user:hunter2@example.com/a.yml",
    "{ template: A.yml }",
    "{ component: a/b@1 }",
    "gone.yml",
    MAIN,
  ])("%s may add jobs, keys and workflow rules", (include) => {
    const text = `include: ${include}\n${job("plain")}\nown: { rules: [{ if: $CI }] }\nnever: { only: [tags] }`;
    expect(verdicts(select(text))).toEqual({ plain: "unknown", own: "unknown", never: "skipped" });
    const selection = select(`${text}\nworkflow: { rules: [{ when: always }] }`);
    expect(verdicts(selection)).toEqual({ plain: "unknown", own: "runs", never: "skipped" });
    expect(selection.unseen).toMatch(/^the include at \.gitlab-ci\.yml:1 [a-zA-Z ]+$/);
  });

  test("a template's own rules would beat those that a job extends", () => {
    const text = `include: { template: A.yml }\n.off: { rules: [{ when: never }] }\na: { extends: .off }\nb: { extends: .off, script: x }`;
    expect(verdicts(select(text))).toEqual({ a: "unknown", b: "skipped" });
  });
});

describe("inputs", () => {
  const files = {
    [MAIN]: `
spec:
  inputs:
    region: { default: eu }
    shards: { type: number, default: 2 }
---
include:
  - local: export.yml
    inputs: { name: "$[[ inputs.region ]]", shards: "$[[ inputs.shards ]]", rules: [{ if: '"$[[ inputs.region | truncate(0,1) ]]" == "e"' }] }`,
    "export.yml": `
spec:
  inputs: { name: , shards: { type: number }, rules: { type: array } }
---
export-$[[ inputs.name ]]: { script: x, parallel: "$[[ inputs.shards ]]", rules: "$[[ inputs.rules ]]" }`,
  };

  test("reach keys, typed values and includes, for each schedule anew", () => {
    withConfig(files, (config) => {
      expect(verdicts(selectFrom(config))).toEqual({ "export-eu 1/2": "runs", "export-eu 2/2": "runs" });
      expect(verdicts(selectFrom(config, { inputs: { region: "us", shards: 1 } }))).toEqual({
        "export-us 1/1": "skipped",
      });
      expect(selectFrom(config, { inputs: { region: { env: "R" } } }).unseen).toContain("the input region");
    });
  });

  test("that are unknown matter only where they decide something", () => {
    const text = `spec: { inputs: { day: } }\n---\na: { script: "$[[ inputs.day ]]", variables: { D: "$[[ inputs.day ]]" } }`;
    expect(verdicts(select(text, { inputs: { day: { keep: true } } }))).toEqual({ a: "runs" });
  });
});

test("merged YAML is certain only when the schedule has no inputs", () => {
  const text = "---\nstages: ['.pre', test, '.post']\na: { only: [tags] }\nb: { script: x }\n";
  expect(verdicts(selectFrom(configFromMergedYaml(text)))).toEqual({ a: "skipped", b: "runs" });
  expect(verdicts(selectFrom(configFromMergedYaml(".t: { only: [tags] }\na: { extends: .t }")))).toEqual({
    a: "skipped",
  });
  expect(verdicts(selectFrom(configFromMergedYaml(text), { inputs: { a: 1 } }))).toEqual({
    a: "unknown",
    b: "unknown",
  });
});

describe("what multiplies without end is unknown", () => {
  const chain = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.yml`, text(n + 1)]));
  const doubled = (n) =>
    `spec: { inputs: { a: } }\n---\ninclude: { local: ${n}.yml, inputs: { a: "$[[ inputs.a ]]$[[ inputs.a ]]" } }`;

  test.each([
    ["includes", { [MAIN]: "include: 0.yml", ...chain(40, (n) => `include: [${n}.yml, ${n}.yml]`) }],
    ["globs", { [MAIN]: "include: 0.yml", ...chain(40, () => "include: '*.yml'") }],
    ["inputs", { [MAIN]: "include: { local: 0.yml, inputs: { a: x } }", ...chain(60, doubled) }],
    [
      "references",
      `${lines(18, (n) => `.${n}: [${`!reference [".${n + 1}"], `.repeat(9)}]`)}\n.18: [{ when: never }]\na: { rules: !reference [".0"] }`,
    ],
    [
      "a chain of references",
      `${lines(5000, (n) => `.r${n}: !reference [.r${n + 1}]`)}\na: { rules: !reference [.r0] }`,
    ],
    [
      "a chain of extends",
      `a: { extends: .e0 }\n${lines(5000, (n) => `.e${n}: { extends: [.e${n + 1}, .e${n + 1}] }`)}`,
    ],
    ["a matrix", `a:\n  parallel:\n    matrix:\n      -\n${lines(40, (n) => `        V${n}: [a, b]`)}`],
    ["needs", lines(500, (n) => `j${n}: { parallel: 200, needs: [j0] }`)],
  ])("%s", (_, files) => {
    const { unseen, jobs } = select(files);
    expect(unseen ?? jobs[0].reason).toEqual(expect.any(String));
  });
});
