import { expect, test } from "@jest/globals";
import { stringify } from "yaml";
import { chooseEnvironment, parseConfigs } from "../../src/config/load.ts";
import { liveParameters } from "../../src/gitlab/live.ts";
import { driftOf } from "../../src/plan/drift.ts";
import { planProject } from "../../src/plan/planner.ts";
import { Secret } from "../../src/schedule/secret.ts";

const me = { id: 1, username: "bot", active: true };
const other = { id: 2, username: "other", active: true };
const parameters = (object) => object && liveParameters(Object.entries(object).map(([key, value]) => ({ key, value })));

/** A live schedule as `apply` would have made it for `a: {}`. */
const marked = (id, { variables = {}, ...rest } = {}, name = id.replace(/.*\/|@.*/g, "")) => ({
  description: name,
  variables: { SCHEDSYNC_ID: id, PIPELINE_NAME: name, ...variables },
  ...rest,
});

function plan({ env, flags, ...file }, lives) {
  const config = chooseEnvironment(parseConfigs(stringify({ defaults: { cron: "0 2 * * *" }, ...file }), "f"), env);
  const schedules = lives.map((live, index) => ({
    id: index + 1,
    cron: "0 2 * * *",
    timezone: "UTC",
    ref: "main",
    active: true,
    owner: me,
    ...live,
    variables: parameters("variables" in live ? live.variables : {}),
    inputs: parameters(live.inputs ?? {}),
  }));
  const project = { id: 1, path: "g/p", defaultBranch: "main", archived: false };
  const secret = (name) => (name === "SET" ? new Secret("s3cret") : undefined);
  const result = planProject(config.schedules, { project, schedules }, { file: config, caller: me, secret, ...flags });
  const describeChange = (change) =>
    change.action === "update"
      ? `${change.via} #${change.live.id} ${change.name}: ${driftOf({ ...change, takesOwnership: false }).join()}${change.takesOwnership ? " +owner" : ""}`
      : `${change.action} ${change.live ? `#${change.live.id} ` : ""}${change.name}${change.target?.active === false ? " inactive" : ""}`;
  return {
    changes: result.changes.map(describeChange),
    issues: result.issues.map(({ level, message }) => `${level}: ${message}`),
  };
}

const a = (settings = {}, top = {}) => ({ ...top, schedules: { a: settings } });
const kept = { variables: { K: { keep: true } } };
const environments = { staging: {}, prod: {} };

test.each([
  ["nothing differs", a(), [marked("a")], []],
  [
    "spelling differs",
    a({ ref: "refs/heads/main", timezone: "Europe/London", inputs: { n: 4 } }),
    [marked("a", { cron: "0  2 * * *", timezone: "London", inputs: { n: "4" } })],
    [],
  ],
  ["a short ref is a tag", a({ ref: "v1" }), [marked("a", { ref: "refs/tags/v1" })], []],
  [
    "a tag is not the branch of its name",
    a({ ref: "refs/heads/v1" }),
    [marked("a", { ref: "refs/tags/v1" })],
    ["id #1 a: ref"],
  ],
  ["missing", a(), [], ["create a"]],
  [
    "drifted",
    a({ variables: { N: "1" } }),
    [marked("a", { cron: "0 3 * * *", variables: { OLD: "1" } })],
    ["id #1 a: cron,N,OLD"],
  ],
  ["undeclared", a(), [marked("a"), marked("b", { cron: "@daily" })], ["delete #2 b"]],
  ["copies: the oldest stays", a(), [marked("a"), marked("a"), marked("a")], ["delete #2 a", "delete #3 a"]],
  ["renamed_from", a({ renamed_from: "b" }), [marked("b")], ["rename #1 a: description,PIPELINE_NAME,SCHEDSYNC_ID"]],
  [
    "renamed under one description",
    a({ description: "b" }),
    [marked("b")],
    ["rename #1 a: PIPELINE_NAME,SCHEDSYNC_ID"],
  ],
  [
    "adopted by description",
    a(),
    [{ description: "a", owner: other }],
    ["adoption #1 a: PIPELINE_NAME,SCHEDSYNC_ID +owner"],
  ],
  [
    "adopted by what it runs",
    a(),
    [{ description: "x", variables: { PIPELINE_NAME: "a" } }],
    ["adoption #1 a: description,SCHEDSYNC_ID"],
  ],
  [
    "not adopted at another time",
    a(),
    [{ description: "x", cron: "@daily", variables: { PIPELINE_NAME: "a" } }],
    ["create a"],
  ],
  [
    "not adopted by an empty name",
    a({ variables: { PIPELINE_NAME: "" } }),
    [{ description: "x", variables: { PIPELINE_NAME: "" } }],
    ["create a"],
  ],
  [
    "adopted with a drop that is spelt out",
    a({ variables: { X: null } }),
    [{ description: "a", variables: { X: "1" } }],
    ["adoption #1 a: PIPELINE_NAME,SCHEDSYNC_ID,X"],
  ],
  ["another scope's is left", a({ description: "mine" }, { scope: "s" }), [marked("t/a"), marked("b")], ["create a"]],
  ["another environment's is left", a({}, { environments, env: "prod" }), [marked("a@staging")], ["create a"]],
  ["--adopt re-marks", a({}, { scope: "s", flags: { adopt: true } }), [marked("a")], ["adoption #1 a: SCHEDSYNC_ID"]],
  [
    "the suffix wins",
    a(),
    [marked("b", { description: "a [schedsync:a updating]", active: false }, "a")].map((live) => ({
      ...live,
      description: "a [schedsync:a updating]",
    })),
    ["id #1 a: description,active,SCHEDSYNC_ID"],
  ],
  ["a person's pause is kept", a({ active: "keep" }), [marked("a", { active: false })], []],
  [
    "our pause is not",
    a({ active: "keep" }),
    [marked("a", { active: false, description: "a [schedsync:a updating]" })],
    ["id #1 a: description,active"],
  ],
  ["a kept value is not compared", a(kept), [marked("a", { variables: { K: "x" } })], []],
  [
    "an env value is",
    a({ variables: { K: { env: "SET" } } }),
    [marked("a", { variables: { K: "x" } })],
    ["id #1 a: K"],
  ],
  ["another's schedule is not taken for nothing", a(), [marked("a", { owner: other })], []],
  ["but for run_as", a({}, { run_as: "bot" }), [marked("a", { owner: other })], ["id #1 a:  +owner"]],
  [
    "an old mark is left",
    a({}, { marker: "description" }),
    [{ description: "a [schedsync:a]", variables: { SCHEDSYNC_ID: "old" } }],
    [],
  ],
  [
    "half is no mass deletion",
    { schedules: { a: {}, b: {} } },
    ["a", "b", "c", "d"].map((id) => marked(id)),
    ["delete #3 c", "delete #4 d"],
  ],
])("%s", (_, file, lives, changes) => {
  expect(plan(file, lives)).toEqual({ changes, issues: [] });
});

test.each([
  ["several to adopt", a(), [{ description: "a" }, { description: "a" }], [], /^error: .*any of #1 "a", #2/],
  [
    "adoption would drop",
    a(),
    [{ description: "a", variables: { X: "1" }, inputs: { y: 1 } }],
    [],
    /^error: .*would drop X, y/,
  ],
  ["a scope was added", a({ description: "new" }, { scope: "s" }), [marked("a")], [], /^error: .*--adopt/],
  [
    "environments were added",
    a({ description: "new" }, { scope: "s", environments, env: "prod" }),
    [marked("s/a")],
    [],
    /^error: .*--adopt/,
  ],
  [
    "another file has the description",
    a({}, { scope: "s" }),
    [marked("t/b", { description: "a" })],
    [],
    /^error: .*--adopt/,
  ],
  [
    "mass deletion",
    a(),
    ["a", "b", "c"].map((id) => marked(id)),
    ["delete #2 b", "delete #3 c"],
    /^blocker: .*--allow-mass-delete/,
  ],
  ["a kept value is missing", a(kept), [], ["create a inactive"], /^note: .*until GitLab has K/],
  ["a kept value has gone", a(kept), [marked("a")], ["id #1 a: active"], /^note: .*until GitLab has K/],
  [
    "a kept value would be deleted",
    a(kept),
    [marked("b", { cron: "@daily", variables: { K: "x" } })],
    ["create a inactive", "delete #1 b"],
    /^error: .*renamed_from: b/,
  ],
  [
    "an env value is unset",
    a({ variables: { K: { env: "UNSET" } } }),
    [marked("a", { variables: { K: "x" } })],
    [],
    /^blocker: .*not compared/,
  ],
  [
    "variables cannot be read",
    a(kept),
    [
      { description: "a", variables: undefined, owner: other },
      { description: "b", variables: undefined },
    ],
    [],
    /^blocker: .*variables and deletions were not compared/,
  ],
  [
    "the switch would lose PIPELINE_NAME",
    a({}, { marker: "description" }),
    [marked("a")],
    ["id #1 a: description,PIPELINE_NAME"],
    /^error: .*PIPELINE_NAME: null/,
  ],
  [
    "the owner is blocked",
    a(),
    [marked("a", { owner: { ...other, active: false } })],
    [],
    /^note: .*@other, is blocked/,
  ],
  ["the owner is gone", a(), [marked("a", { owner: undefined })], [], /^note: .*no longer exists/],
  ["it looks like a rename", a(), [marked("b")], ["create a", "delete #1 b"], /^note: .*renamed_from: b/],
])("%s", (_, file, lives, changes, issue) => {
  expect(plan(file, lives)).toEqual({ changes, issues: [expect.stringMatching(issue)] });
});
