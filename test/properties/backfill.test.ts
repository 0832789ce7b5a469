import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { scene, startedTicks } from "../support/scene.ts";
import { fault, FAULTS, HIDDEN_PREFIX, SECRETS, seeded } from "./arbitraries.ts";

const DAYS = [1, 2, 3, 4, 5];
const tick = (day) => `2024-01-0${day}T02:00:00Z`;

const world = fc.record({
  scheduled: fc.subarray(DAYS, { maxLength: 2 }),
  graphql: fc.boolean(),
  workflowName: fc.constantFrom(undefined, "$PIPELINE_NAME"),
  flags: fc.constantFrom("", " --reverse", " --no-wait", " --max-active 1", " --depends-on-past"),
  faults: fc.array(fault(16), { minLength: 1, maxLength: 3 }),
});

test("whatever fails, a backfill that is run until it succeeds starts each tick exactly once", async () => {
  const property = fc.asyncProperty(world, async ({ scheduled, graphql, workflowName, flags, faults }) => {
    const file = { schedules: { etl: { cron: "0 2 * * *", variables: { E: { env: "KEY" } } } } };
    await using s = await scene(file, { graphql, project: { workflowName } });
    await s.applied({ env: SECRETS });
    for (const day of scheduled)
      s.project.addPipeline({ schedule: s.project.schedules[0], createdAt: Date.parse(tick(day)) + 180_000 });

    let result;
    for (const next of [...faults, undefined]) {
      // A backfill outlasts any outage, so a kill needs its signal too.
      const signal = next?.kind === "kill" && { run: s.interrupt };
      const injected = next ? s.gitlab.fault({ nth: next.nth, ...FAULTS[next.kind], ...signal }) : {};
      result = await s.run(`backfill etl --from 2024-01-01 --to 2024-01-05 --yes --verbose${flags}`);
      injected.times = 0;
      expect(result.output).not.toMatch(new RegExp(`${HIDDEN_PREFIX}|${s.gitlab.env().GITLAB_TOKEN}|hit a bug`));
    }
    expect(result).toMatchObject({ code: 0 });
    expect(startedTicks(s.project).sort((a, b) => a.localeCompare(b))).toEqual(
      DAYS.filter((day) => !scheduled.includes(day)).map(tick),
    );
  });
  await fc.assert(property, seeded(60));
});
