import { expect, test } from "@jest/globals";
import { etlFile, scene } from "../support/scene.ts";

const job = (name, condition) => `"${name}":\n  script: x\n  rules: [{ if: '${condition}' }]\n`;
const LOAD = job("load", '$PIPELINE_NAME == "etl"');
const withCi = (ci) => ({ files: { ".gitlab-ci.yml": ci } });
const BACKFILL = "backfill etl --from 2024-01-01 --to 2024-01-01 --yes";

test("a plan lists the jobs gained and lost, and an unchanged one takes one request", async () => {
  await using s = await scene(etlFile(), withCi(LOAD + job("audit", '$PIPELINE_NAME == "audit"')));
  await s.applied();
  await s.run("plan");
  expect(s.gitlab.requests).toHaveLength(1);
  s.declare(etlFile({ variables: { PIPELINE_NAME: "audit" } }));
  expect((await s.run("plan")).stdout).toMatch(/gains 1 job: audit\n +loses 1 job: load/);
});

test("another project's jobs come from GitLab's merged configuration", async () => {
  await using s = await scene(etlFile({}, { project: "data/warehouse" }), {
    ...withCi(job("local", "$PIPELINE_NAME")),
    project: { ci: LOAD },
  });
  expect((await s.run("plan", { env: { CI_PROJECT_PATH: "data/other" } })).stdout).toContain("runs 1 job: load");
});

test("a description that would lose jobs is refused", async () => {
  await using s = await scene(etlFile(), withCi(LOAD + job("mail", '$CI_PIPELINE_SCHEDULE_DESCRIPTION == "etl"')));
  await s.applied();
  s.declare(etlFile({ description: "Load" }));
  const { code, stderr } = await s.run("apply --yes");
  expect([code, stderr, s.gitlab.writes()]).toEqual([1, expect.stringContaining("would stop running mail"), []]);
});

test("a live input's value does not show through a job's name", async () => {
  const ci = `spec:\n  inputs:\n    to: { default: x }\n---\n${job("send $[[ inputs.to ]]", "$PIPELINE_NAME")}`;
  await using s = await scene(etlFile({ inputs: { to: "team" } }), withCi(ci));
  await s.applied();
  s.project.schedules[0].inputs.to = "hunter2";
  const { output } = await s.run("plan");
  expect([output.includes("hunter2"), output]).toEqual([false, expect.stringContaining("loses 1 job: send (hidden)")]);
});

test("a backfill that would run other jobs is refused, unless that is allowed", async () => {
  await using s = await scene(etlFile(), withCi(`${LOAD}vacuum: { script: x, only: [schedules] }\n`));
  const { code, stderr } = await s.run(BACKFILL);
  expect([code, stderr, s.gitlab.writes()]).toEqual([1, expect.stringContaining("leave out vacuum"), []]);
  expect([(await s.run(`${BACKFILL} --allow-different-jobs`)).code, s.project.pipelines.length]).toEqual([0, 1]);
});

test.each([
  ["", true],
  [", forward: { pipeline_variables: true }", false],
])("a child pipeline with %j draws a warning: %s", async (forward, warns) => {
  await using s = await scene(etlFile(), withCi(`child:\n  trigger: { include: child.yml${forward} }\n`));
  const { code, stderr } = await s.run(BACKFILL);
  expect([code, stderr.includes("child would not get the date")]).toEqual([0, warns]);
});
