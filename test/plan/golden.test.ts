import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { scene } from "../support/scene.ts";

/* Numbered files applied in turn to one GitLab. UPDATE_GOLDEN=1 rewrites the expected plans. */
const golden = (name) => new URL(`golden/${name}`, import.meta.url);

test("plans read as they should, and each apply leaves nothing to do", async () => {
  await using s = await scene("", { now: "2024-05-06T12:10:00Z" });
  s.project.addSchedule({ description: "Renovate", owner: "maintainer", variables: { TOKEN: "unmanaged-secret" } });
  s.project.addSchedule({
    description: "Load the warehouse",
    owner: "maintainer",
    cron: "0 4 * * *",
    active: false,
    variables: { VERSION: "1.9", LEGACY: "kept-secret" },
  });
  const env = { WAREHOUSE_KEY: "env-secret" };

  for (const step of ["1", "2"]) {
    s.declare(readFileSync(golden(`${step}.yml`), "utf8"));
    for (const [format, extension] of [
      ["text", "txt"],
      ["markdown", "md"],
      ["json", "json"],
    ]) {
      const { stdout } = await s.run(`plan --format ${format}`, { env });
      if (process.env.UPDATE_GOLDEN) writeFileSync(golden(`${step}.${extension}`), stdout);
      expect(stdout).toBe(readFileSync(golden(`${step}.${extension}`), "utf8"));
    }
    await s.applied({ env });
    expect((await s.run("plan --detailed-exitcode", { env })).code).toBe(0);
  }
});
