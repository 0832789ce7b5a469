import { describe, expect, test } from "@jest/globals";
import { childrenWithoutDate, compareJobs } from "../../src/jobs/compare.ts";
import { backfillPipeline, livePipeline, sourcePipeline } from "../../src/jobs/pipeline.ts";
import { selectJobs } from "../../src/jobs/select.ts";
import { Secret } from "../../src/schedule/secret.ts";
import { declare, select, verdicts, withConfig } from "./support.ts";

const { checkout } = declare({ etl: {} });
const selectFor = (files, pipeline) => withConfig(files, (config) => selectJobs(config, pipeline));
const when = (condition) => `rules: [{ if: '${condition}' }]`;

test.each([
  ["script: x", "runs"],
  [when(`$PIPELINE_NAME == "etl" && $SCHEDSYNC_ID == "etl" && $CI_PIPELINE_SOURCE == "schedule"`), "runs"],
  [when("$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_COMMIT_BRANCH"), "runs"],
  [when(`$CI_COMMIT_BRANCH == "main"`), "unknown"],
  [when("$CI_COMMIT_TAG || $CI_MERGE_REQUEST_IID || $SCHEDSYNC_BACKFILL || $CI_OPEN_MERGE_REQUESTS"), "skipped"],
  [when("$DEPLOY_KEY"), "unknown"],
  [when("$CI_COMMIT_MESSAGE =~ /skip/"), "unknown"],
  [when("not an expression"), "unknown"],
  ["rules: [{ if: $CI, when: never }, { when: always }]", "skipped"],
  ["rules: [{ if: $X }, { when: always }]", "runs"],
  ["rules: [{ if: $X, when: never }, { if: $CI_COMMIT_TAG }]", "skipped"],
  ["rules: [{ if: $X, when: never }, { when: always }]", "unknown"],
  ["rules: [{ changes: [src/*] }]", "runs"],
  ["rules: [{ changes: { paths: [src/*], compare_to: main } }]", "unknown"],
  ["rules: [{ exists: [.gitlab-ci.yml] }]", "runs"],
  ["rules: [{ exists: { paths: ['**/*.{yaml,yml}'] } }]", "runs"],
  ["rules: [{ exists: [Dockerfile, 'a/**/*'] }]", "skipped"],
  ["rules: [{ exists: { paths: [x], project: a/b } }]", "unknown"],
  ["rules: [{ a_new_keyword: x, when: never }]", "unknown"],
  ["rules: []", "unknown"],
  ["only: [schedules]", "runs"],
  ["only: [tags, pushes, merge_requests]", "skipped"],
  ["only: [main]", "unknown"],
  ["except: [schedules]", "skipped"],
  ["only: { refs: [branches], variables: [$CI_COMMIT_TAG, $PIPELINE_NAME], changes: [x] }", "runs"],
  ["only: { refs: [branches], variables: [$CI_COMMIT_TAG] }", "skipped"],
  ["except: { refs: [tags], variables: [$PIPELINE_NAME] }", "skipped"],
  ["only: { kubernetes: active }", "unknown"],
  [`variables: { PIPELINE_NAME: other }, ${when(`$PIPELINE_NAME == "etl"`)}`, "runs"],
  [`variables: { A: 1.10, B: yes, C: { value: c } }, ${when(`$A == "1.1" && $B == "true" && $C == "c"`)}`, "runs"],
  [`variables: { A: $PIPELINE_NAME }, ${when(`$A == "etl"`)}`, "unknown"],
  [`inherit: { variables: [GLOBAL] }, ${when("$GLOBAL")}`, "runs"],
  [`inherit: { variables: false }, ${when("$GLOBAL")}`, "unknown"],
  ["extends: .never", "skipped"],
  ["extends: .never, rules: null", "runs"],
  ["extends: [.never, .always]", "runs"],
  [`extends: .always, variables: { B: b }, ${when("$A && $B")}`, "runs"],
  ["<<: *never", "skipped"],
  ["rules: [!reference [.inherited, rules], { when: always }]", "skipped"],
  ["rules: [!reference [.missing, rules]]", "unknown"],
  ["extends: .missing", "unknown"],
  ["extends: job", "unknown"],
  ["rules: !reference [job, rules]", "unknown"],
])("on a schedule, { %s }: %s", (job, verdict) => {
  const text = `
variables: { GLOBAL: g }
.never: &never { rules: [{ when: never }] }
.inherited: { extends: .never }
.always: { rules: [{ when: always }], variables: { A: a } }
other: { script: x }
job: { ${job} }`;
  expect(verdicts(select(text))).toEqual({ other: "runs", job: verdict });
});

test.each([
  ["main", { branch: "runs", tag: "skipped", main: "runs", pattern: "skipped" }],
  ["refs/heads/v1", { branch: "runs", tag: "skipped", main: "skipped", pattern: "runs" }],
  ["refs/tags/v1", { branch: "skipped", tag: "runs", main: "skipped", pattern: "runs" }],
  ["v1", { branch: "unknown", tag: "unknown", main: "skipped", pattern: "runs" }],
])("the ref %s", (ref, expected) => {
  const text = `
branch: { only: [branches] }
tag: { ${when("$CI_COMMIT_TAG")} }
main: { ${when(`$CI_COMMIT_BRANCH == "main"`)} }
pattern: { only: [/^V\\d/i@data/warehouse] }`;
  expect(verdicts(select(text, { ref }, { project: "data/warehouse" }))).toEqual(expected);
});

test("env and keep values are set, and unknown", () => {
  const text = `set: { ${when("$A != null && $B != null")} }\nvalue: { ${when(`$A == "x"`)} }`;
  const selection = select(text, { variables: { A: { env: "KEY" }, B: { keep: true } } });
  expect(verdicts(selection)).toEqual({ set: "runs", value: "unknown" });
  expect(selection.jobs[1].reason).toContain("$A");
});

test("rules see the description with its mark", () => {
  const text = `job: { ${when(`$CI_PIPELINE_SCHEDULE_DESCRIPTION == "etl"`)} }`;
  expect(verdicts(select(text)).job).toBe("runs");
  expect(verdicts(select(text, {}, { marker: "description" })).job).toBe("skipped");
});

test("a matrix makes jobs with variables of their own, and needs follow it", () => {
  const selection = select(`
a: { parallel: { matrix: [{ R: [eu, us], N: 1 }] }, ${when(`$R == "eu"`)} }
b: { parallel: 2 }
c: { needs: [b, { job: a, parallel: { matrix: [{ R: eu, N: 1 }] } }, { job: x, project: a/b, ref: main }] }
d: { parallel: { matrix: [{ R: eu }] }, needs: [{ job: a, parallel: { matrix: [{ R: "$[[ matrix.R ]]", N: 1 }] } }] }
e: { needs: [b], rules: [{ when: manual, needs: [c] }] }`);
  expect(verdicts(selection)).toMatchObject({ "a: [eu, 1]": "runs", "a: [us, 1]": "skipped", "b 2/2": "runs" });
  expect(selection.jobs.slice(4).map(({ needs, when }) => [when, ...needs.map(({ job }) => job)])).toEqual([
    ["on_success", "b 1/2", "b 2/2", "a: [eu, 1]"],
    ["on_success", "a: [eu, 1]"],
    ["manual", "c"],
  ]);
});

describe("workflow:rules", () => {
  const job = `job: { ${when(`$MODE == "night"`)} }`;

  test.each([
    ["[{ if: $CI_COMMIT_TAG }]", "skipped"],
    ["[{ if: $CI, variables: { MODE: night } }]", "runs"],
    ["[{ if: $X, variables: { MODE: night } }]", "unknown"],
    ["[{ if: $X, variables: { MODE: night } }, { when: always }]", "unknown"],
    ["[{ if: $X }, { when: always }]", "skipped"],
  ])("%s: %s", (rules, verdict) => {
    expect(verdicts(select(`variables: { MODE: day }\nworkflow: { rules: ${rules} }\n${job}`)).job).toBe(verdict);
  });

  test("lets jobs without conditions into merge request pipelines", () => {
    const pipeline = sourcePipeline({ source: "merge_request_event", ref: "feature" }, checkout);
    const jobs = `plain: { script: x }\nmr: { only: [merge_requests] }\nid: { ${when("$CI_MERGE_REQUEST_IID")} }`;
    expect(verdicts(selectFor(jobs, pipeline))).toEqual({ plain: "skipped", mr: "runs", id: "runs" });
    expect(verdicts(selectFor(`workflow: { rules: [{ when: always }] }\n${jobs}`, pipeline)).plain).toBe("runs");
  });
});

test(".pre and .post alone make no pipeline", () => {
  expect(select("a: { stage: .pre }\nb: { stage: .post }").refusal).toBe("edge-stages");
  expect(verdicts(select(`a: { stage: .pre }\nb: { ${when("$X")} }`)).a).toBe("unknown");
});

test("a backfill's variables reach rules, but not only and except", () => {
  const text = `a: { ${when(`$CI_PIPELINE_SOURCE == "schedule"`)} }\nb: { only: [schedules] }\nc: { except: [schedules] }\nd: { ${when("$X")} }`;
  const backfill = backfillPipeline({ variables: new Map([["CI_PIPELINE_SOURCE", "schedule"]]) }, checkout);
  expect(compareJobs(select(text), selectFor(text, backfill))).toEqual({ gained: ["c"], lost: ["b"], unknown: ["d"] });
  expect(compareJobs(undefined, select(text))).toEqual({ gained: ["a", "b"], lost: [], unknown: ["d"] });
});

test("a live schedule's variables may be unreadable", () => {
  const text = `variables: { PIPELINE_NAME: none }\na: { ${when(`$PIPELINE_NAME == "etl"`)} }\nb: { only: [schedules] }`;
  const live = (variables) =>
    verdicts(selectFor(text, livePipeline({ description: "", ref: "main", variables }, checkout)));
  expect(live(new Map([["PIPELINE_NAME", { value: new Secret("etl") }]]))).toEqual({ a: "runs", b: "runs" });
  expect(live(undefined)).toEqual({ a: "unknown", b: "runs" });
});

test("a downstream pipeline gets the date only when it is passed on", () => {
  const selection = select(`
child: { trigger: { include: a.yml } }
project: { trigger: a/b, ${when("$X")} }
skipped: { trigger: a/b, only: [tags] }
forwarded: { trigger: { include: a.yml, forward: { pipeline_variables: true } } }
variable: { trigger: a/b, variables: { DAY: $CI_PIPELINE_CREATED_AT } }
withheld: { trigger: { project: a/b, forward: { yaml_variables: false } }, variables: { DAY: $CI_PIPELINE_CREATED_AT } }
input: { trigger: { include: [{ local: a.yml, inputs: { day: $CI_PIPELINE_CREATED_AT } }] } }`);
  expect(childrenWithoutDate(selection)).toEqual(["child", "project", "withheld"]);
});
