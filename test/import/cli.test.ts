import { readdirSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { workspace } from "../support/cli.ts";

const CRONTAB = "30 4 * * 1 /opt/backup.sh\n";

test.concurrent("a crontab on standard input gives the file on stdout, and the jobs on stderr", async () => {
  using dir = workspace();
  const result = await dir.run("import --crontab - --timezone Asia/Tokyo --project a/b --format json", {
    input: CRONTAB,
  });
  expect(result.json()).toEqual({
    project: "a/b",
    schedules: { backup: { cron: "30 4 * * 1", timezone: "Asia/Tokyo", active: false } },
  });
  expect(result.stderr).toMatch(/cron_backup:[^]*- \/opt\/backup.sh[^]*allows 10 schedules[^]*start inactive/);
});

test.concurrent("the two files pass validate together", async () => {
  using dir = workspace({ crontab: CRONTAB });
  const result = await dir.run("import --crontab crontab --output schedules.yml --jobs-output .gitlab-ci.yml");
  expect(result).toMatchObject({ code: 0, stdout: "" });
  expect(await dir.run("validate --strict")).toMatchObject({ code: 0 });
});

test.concurrent.each([
  ["--output new.yml --jobs-output crontab", "crontab already exists"],
  ["--output new.yml --jobs-output crontab/jobs.yml", "Cannot write crontab/jobs.yml"],
  ["--output new.yml --jobs-output ./new.yml", "the same file"],
])("%s writes neither file", async (options, message) => {
  using dir = workspace({ crontab: CRONTAB });
  const result = await dir.run(`import --crontab crontab ${options}`);
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
  expect(readdirSync(dir.path)).toEqual(["crontab"]);
  expect(dir.read("crontab")).toBe(CRONTAB);
});
