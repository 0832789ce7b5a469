import { expect, test } from "@jest/globals";
import { scene } from "../support/scene.ts";

test.each([
  ["01:59", false],
  ["02:01", true],
  ["02:04", false],
])("at %s, an edit to the 02:00 schedule risks its run: %s", async (time, risky) => {
  await using s = await scene({ schedules: { etl: { cron: "0 2 * * *" } } }, { now: `2024-01-03T${time}:00Z` });
  await s.applied();
  s.gitlab.runWorker({ from: "2024-01-01T00:00:00Z" });
  s.declare({ schedules: { etl: { cron: "0 1 * * *" } } });
  expect((await s.run("plan")).stdout.includes('yet to start "etl" for 2024-01-03T02:00:00Z')).toBe(risky);
});
