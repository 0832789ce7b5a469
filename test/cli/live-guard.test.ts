import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "@jest/globals";

test("the live suite refuses to start without a scratch project of its own", () => {
  const env = { GITLAB_URL: "http://127.0.0.1:1", GITLAB_TOKEN: "token", GITLAB_PROJECT: "data/warehouse" };
  const result = spawnSync(process.execPath, [join(import.meta.dirname, "../live/run.ts")], { env, encoding: "utf8" });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("Set SCRATCH_PROJECT") });
});
