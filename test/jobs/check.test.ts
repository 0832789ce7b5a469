import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { formatFinding } from "../../src/errors.ts";
import { configFromMergedYaml } from "../../src/jobs/load.ts";
import { declaredPipeline } from "../../src/jobs/pipeline.ts";
import { selectJobs, selectLikelyJobs } from "../../src/jobs/select.ts";
import { check, codes, declare, verdicts } from "./support.ts";

const on = (name) => `rules: [{ if: '$PIPELINE_NAME == "${name}"' }]`;
const messages = ({ findings }) => findings.map(formatFinding);

test("a sound set-up draws nothing", () => {
  const text = `a: { ${on("etl")} }\nb: { ${on("etl")}, needs: [a, { job: c, optional: true }] }\nc: { except: [schedules] }`;
  expect(check(text)).toEqual({ findings: [], notes: [] });
});

test("a misspelt name is reported at both ends", () => {
  expect(messages(check(`a: { ${on("nightly")} }`, { nigthly: {} }))).toEqual([
    expect.stringMatching(/^schedules\.yml:1:\d+: "nigthly" runs no job: .* Did you mean "nightly"\?$/),
    expect.stringMatching(
      /^\.gitlab-ci\.yml:1:\d+: warning: No schedule sets PIPELINE_NAME to "nightly".*"nigthly"\?$/,
    ),
  ]);
});

test.each([
  ["workflow: { rules: [{ if: $CI_COMMIT_TAG }] }\na: { script: x }", "workflow:rules"],
  ["a: { stage: .pre }", ".pre and .post"],
])("%j runs no job", (text, cause) => expect(messages(check(text))).toEqual([expect.stringContaining(cause)]));

test("an unselected need is one error for all schedules", () => {
  const text = "a: { only: [tags] }\nb: { only: [schedules], needs: [a] }";
  expect(messages(check(text, { one: {}, two: {} }))).toEqual([
    expect.stringMatching(/^\.gitlab-ci\.yml:2:33: "b" needs "a", which does not run on the schedules "one", "two"/),
  ]);
});

test("an unselected need of a rule is a warning", () => {
  const { findings } = check("a: { only: [tags] }\nb: { rules: [{ if: $PIPELINE_NAME, needs: [a] }] }");
  expect(findings).toMatchObject([{ code: "rule-needs-unselected", severity: "warning" }]);
});

test.each([
  [{ inputs: { region: "eu" } }, []],
  [{}, ["input-missing"]],
  [{ inputs: { region: "eu", dya: "x" } }, ["input-undeclared"]],
  [{ inputs: { region: "eu" }, date_input: "date" }, ["date-input-undeclared"]],
])("the inputs of %j", (schedule, expected) => {
  const text = "spec: { inputs: { region: , day: { default: '' } } }\n---\na: { only: [schedules] }";
  expect(codes(check(text, { etl: schedule }))).toEqual(expected);
});

test("inputs need a header, unless they are declared elsewhere", () => {
  const etl = { inputs: { a: 1 } };
  expect(codes(check("a: { only: [schedules] }", { etl }))).toEqual(["input-undeclared"]);
  expect(codes(check("spec: { include: [{ local: i.yml }] }\n---\na: { only: [schedules] }", { etl }))).toEqual([]);
});

test("jobs that a push starts are named once each", () => {
  const text = `
deploy: { rules: [{ if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH, changes: [src/*] }] }
test: { parallel: 3 }
button: { when: manual }`;
  expect(messages(check(text, { one: {}, two: {} }))).toEqual([
    expect.stringContaining(`:2:1: warning: "deploy" runs on a push and also on the schedules "one", "two"`),
    expect.stringContaining(`:3:1: warning: "test" runs`),
  ]);
});

test("a name that the YAML sets, or that a hidden value may be, is not unused", () => {
  const text = `a: { ${on("etl")} }\nb: { ${on("ci")} }`;
  expect(codes(check(text))).toEqual(["pipeline-name-unused"]);
  expect(codes(check(`variables: { PIPELINE_NAME: ci }\n${text}`))).toEqual([]);
  expect(codes(check(text, { etl: { variables: { PIPELINE_NAME: { keep: true } } } }))).toEqual([]);
});

test.each([
  "include: https://example.com/a.yml\na: { only: [tags] }",
  "include: https://example.com/a.yml\nworkflow: { rules: [{ if: $CI }] }\na: { rules: [{ if: $CI }], needs: [b] }",
  "a: { rules: [{ if: $X }] }",
  "a: { rules: [{ if: $X }] }\nb: { only: [schedules], needs: [a] }",
  "a: { only: [tags] }\nb: { rules: [{ if: $X }], needs: [a] }",
  "a: { only: [trunk] }",
])("%j is a note and no finding", (text) => {
  expect(check(text, { one: {}, two: {} })).toEqual({ findings: [], notes: [expect.stringContaining("unknown")] });
});

test("notes are few", () => {
  const text = Array.from({ length: 50 }, (_, n) => `j${n}: { rules: [{ if: $V${n} }] }`).join("\n");
  expect(check(text).notes).toHaveLength(6);
});

test("the index of jobs by name changes no verdict", async () => {
  const tests = [`== "a"`, `!= "a"`, `== "b"`, "=~ /^a/", "== null", "== $NAME", ""].map(
    (end) => `$PIPELINE_NAME ${end}`,
  );
  const atom = fc.constantFrom(...tests, `$CI_PIPELINE_SOURCE == "push"`, "$CI_COMMIT_TAG", "$X");
  const condition = fc.oneof(
    atom,
    fc.tuple(atom, fc.constantFrom("&&", "||", "&& !"), atom).map((p) => p.join(" ")),
  );
  const rules = fc.array(fc.record({ if: condition, when: fc.constantFrom("never", "always") }), { maxLength: 3 });
  const { schedules, checkout } = declare({
    a: {},
    b: { ref: "refs/tags/v1" },
    c: { variables: { NAME: "c" } },
    d: { variables: { CI_PIPELINE_SOURCE: "push" } },
  });
  const possible = (selection) => verdicts({ jobs: selection.jobs.filter(({ verdict }) => verdict !== "skipped") });
  await fc.assert(
    fc.property(fc.array(rules), (jobs) => {
      const config = configFromMergedYaml(jobs.map((rules, n) => `j${n}: ${JSON.stringify({ rules })}`).join("\n"));
      for (const pipeline of schedules.map((schedule) => declaredPipeline(schedule, checkout))) {
        expect(possible(selectLikelyJobs(config, pipeline))).toEqual(possible(selectJobs(config, pipeline)));
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});
