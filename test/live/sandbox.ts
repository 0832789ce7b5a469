import { deepStrictEqual } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startSandbox } from "../sandbox/index.ts";

/* Runs the live suite against the sandbox, and checks that it leaves the project as it found it. */

await using gitlab = await startSandbox();
gitlab.addUser("founder", { role: "owner" });
const project = gitlab.addProject("scratch/live", {
  ci: readFileSync(join(import.meta.dirname, "gitlab-ci.yml"), "utf8"),
});
project.addSchedule({ description: "Someone else's", variables: { SCHEDSYNC_ID: "theirs" } });
project.addPipeline({ name: "Someone else's" });
const state = () => JSON.stringify([project.schedules, project.pipelines]);
const before = state();

const env = {
  ...process.env,
  ...gitlab.env(project, "founder"),
  SCRATCH_PROJECT: project.path,
  NO_PROXY: "127.0.0.1",
  no_proxy: "127.0.0.1",
};
const [code] = await once(
  spawn(process.execPath, [join(import.meta.dirname, "run.ts")], { env, stdio: "inherit" }),
  "close",
);
deepStrictEqual([code, state()], [0, before]);
