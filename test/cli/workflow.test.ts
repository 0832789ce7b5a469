import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { parse } from "yaml";
import { loadCheckoutConfig } from "../../src/jobs/load.ts";
import { sourcePipeline } from "../../src/jobs/pipeline.ts";
import { selectJobs } from "../../src/jobs/select.ts";
import { BIN, workspace } from "../support/cli.ts";
import { scene, startedTicks } from "../support/scene.ts";

const ROOT = join(import.meta.dirname, "../..");
const EXAMPLE = join(ROOT, "examples/warehouse");
const JOBS = readFileSync(join(ROOT, "ci/schedsync.yml"), "utf8");
const FILE = { schedules: { etl: { cron: "0 2 * * *" } } };

test("the example has the jobs that init prints, and validates with nothing unknown", async () => {
  expect(readFileSync(join(EXAMPLE, ".gitlab/schedsync.yml"), "utf8")).toBe(JOBS);
  const names = [
    "schedules.yml",
    ".gitlab-ci.yml",
    ...["ordinary", "nightly-etl", "export", "schedsync"].map((name) => `.gitlab/${name}.yml`),
  ];
  using directory = workspace(Object.fromEntries(names.map((name) => [name, readFileSync(join(EXAMPLE, name))])));
  expect(await directory.run("validate --strict")).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  ["merge_request_event", "feature", {}, ["schedsync:plan", "schedsync:validate", "test"]],
  ["push", "main", {}, ["deploy", "schedsync:apply", "test"]],
  ["push", "feature", {}, []],
  ["schedule", "main", {}, []],
  ["schedule", "main", { PIPELINE_NAME: "export" }, ["export"]],
  ["schedule", "main", { PIPELINE_NAME: "schedsync_check" }, ["schedsync:drift", "schedsync:status"]],
  ["api", "main", { PIPELINE_NAME: "export", CI_PIPELINE_SOURCE: "schedule" }, ["export"]],
  ["api", "main", {}, []],
  ["web", "main", { BACKFILL_SCHEDULE: "export_eu" }, ["schedsync:backfill"]],
  ["web", "feature", { BACKFILL_SCHEDULE: "export_eu" }, []],
])("a %s pipeline on %s with %j runs %j", (source, branch, variables, expected) => {
  const checkout = { file: { marker: "variable" }, defaultBranch: "main", scheduleVariables: new Set() };
  const pipeline = sourcePipeline(
    { source, ref: `refs/heads/${branch}`, variables: new Map(Object.entries(variables)) },
    checkout,
  );
  const { jobs } = selectJobs(loadCheckoutConfig(EXAMPLE, ".gitlab-ci.yml"), pipeline);
  const names = jobs.filter(({ verdict }) => verdict !== "skipped").map(({ name }) => name);
  expect(names.sort((a, b) => a.localeCompare(b))).toEqual(expected);
});

/** Runs a job's script as a runner would. */
function runJob({ gitlab, project, directory }, name, variables = {}) {
  directory.write({ "bin/schedsync": `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(join(directory.path, "bin/schedsync"), 0o755);
  const env = {
    PATH: `${directory.path}/bin:${process.env.PATH}`,
    CI: "true",
    CI_SERVER_URL: gitlab.url,
    CI_PROJECT_ID: String(project.id),
    CI_PROJECT_PATH: project.path,
    SCHEDSYNC_READ_TOKEN: gitlab.users.reporter.token,
    SCHEDSYNC_WRITE_TOKEN: gitlab.env().GITLAB_TOKEN,
    ...variables,
  };
  const script = parse(JOBS)[`schedsync:${name}`].script.join("\n");
  return new Promise((done) =>
    execFile("sh", ["-ec", script], { cwd: directory.path, env }, (error, _, stderr) =>
      done(error?.code === 1 ? stderr : (error?.code ?? 0)),
    ),
  );
}

describe("the jobs' scripts", () => {
  test("plan keeps one comment, in which no value is a quick action or a mention", async () => {
    const hostile = "x\n```\n/merge\n@all #1\n````\n/close";
    await using s = await scene({
      schedules: { etl: { cron: "@daily", description: "@all ```", variables: { A: hostile } } },
    });
    const request = s.project.addMergeRequest({ iid: 7, notes: [{ author: "developer", body: "Looks fine" }] });
    const variables = { CI_MERGE_REQUEST_IID: "7", CI_MERGE_REQUEST_PROJECT_ID: String(s.project.id) };
    expect(await runJob(s, "plan", variables)).toBe(0);
    expect(request.notes[1]).toMatchObject({ body: expect.stringContaining("/merge"), quickActions: [], mentions: [] });
    s.declare(FILE);
    expect(await runJob(s, "plan", variables)).toBe(0);
    expect(request.notes.map(({ body }) => body)).toEqual(["Looks fine", expect.stringContaining("0 2 * * *")]);
  });

  test("apply works for the branch's head, and a retried old job changes nothing", async () => {
    await using s = await scene(FILE);
    const variables = { CI_COMMIT_BRANCH: "main", CI_COMMIT_SHA: s.project.branches.main };
    expect([await runJob(s, "apply", variables), s.project.schedules.length]).toEqual([0, 1]);
    s.project.push("main");
    s.project.schedules[0].cron = "0 5 * * *";
    expect([await runJob(s, "apply", variables), s.project.schedules[0].cron]).toEqual([0, "0 5 * * *"]);
  });

  test("drift and status fail once someone pauses a schedule", async () => {
    await using s = await scene(FILE);
    await s.applied();
    const both = async () => [await runJob(s, "drift"), await runJob(s, "status")];
    expect(await both()).toEqual([0, 0]);
    s.project.schedules[0].active = false;
    expect(await both()).toEqual([2, 2]);
  });

  test("a retried rerun of finished dates goes on where it failed", async () => {
    const tick = (day) => `2024-01-0${day}T02:00:00Z`;
    await using s = await scene(FILE, {
      project: { outcome: () => (s.project.pipelines.length === 4 ? "failed" : "success") },
    });
    for (const day of [1, 2, 3])
      s.project.addPipeline({ name: `backfill etl ${tick(day)}`, createdAt: "2024-02-01T00:00:00Z" });
    const variables = {
      BACKFILL_SCHEDULE: "etl",
      BACKFILL_FROM: "2024-01-01",
      BACKFILL_TO: "2024-01-03",
      CI_PIPELINE_CREATED_AT: "2024-03-01T00:00:00Z",
    };
    const rerun = () => runJob(s, "backfill", { ...variables, BACKFILL_RERUN: "true" });
    expect([await runJob(s, "backfill", variables), await rerun(), await rerun(), await rerun()]).toEqual([
      0,
      expect.stringContaining("failed"),
      0,
      0,
    ]);
    const started = startedTicks(s.project).slice(3);
    expect(started).toEqual([
      tick(1),
      tick(2),
      tick(3),
      s.project.pipelines.find(({ status }) => status === "failed").variables.CI_PIPELINE_CREATED_AT,
    ]);
  });
});
