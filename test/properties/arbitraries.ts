import * as fc from "fast-check";
import { replies } from "../sandbox/index.ts";

/** Seeded, so that a failure repeats. SEED and RUNS look further. */
export const seeded = (numRuns) => ({
  seed: Number(process.env.SEED ?? 20240101),
  numRuns: Math.max(numRuns, Number(process.env.RUNS ?? 0)),
  endOnFailure: true,
});

/** Every value that must never be printed starts with this. */
export const HIDDEN_PREFIX = "hidden-";
export const SECRETS = { KEY: `${HIDDEN_PREFIX}env` };

const optional = (shape) => fc.record(shape, { requiredKeys: [], noNullPrototype: true });
const typed = fc.constantFrom("1", "1.10", "", "two words", "ü\n$X");

const settings = optional({
  cron: fc.constantFrom("0 2 * * *", "@hourly", "H 3 * * mon"),
  timezone: fc.constantFrom("UTC", "London", "Europe/Berlin"),
  ref: fc.constantFrom("main", "develop", "v1", "refs/heads/main"),
  active: fc.constantFrom(true, false, "keep"),
  variables: optional({
    A: typed,
    B: typed.map((value) => ({ value, type: "file" })),
    E: fc.constant({ env: "KEY" }),
    K: fc.constant({ keep: true }),
  }),
  inputs: optional({ n: fc.constantFrom(4, "x", true, [1, 2]), camelCase: typed }),
});

/** Names come from a small pool, so that two files overlap: the same schedule changed, renamed, added or dropped. */
export const schedulesFile = fc
  .tuple(
    optional({ a: settings, b: settings, "c ü": settings }),
    fc.boolean(),
    fc.constantFrom("variable", "description"),
  )
  .map(([schedules, renamed, marker]) => ({
    marker,
    defaults: { cron: "0 1 * * *", variables: { PIPELINE_NAME: "job" } },
    schedules:
      renamed && schedules.b ? { ...schedules, b: undefined, d: { ...schedules.b, renamed_from: "b" } } : schedules,
  }));

/** Changes made in GitLab by hand. */
export const meddling = fc.array(
  fc.tuple(
    fc.nat(),
    fc.constantFrom(
      (live) => (live.active = false),
      (live) => (live.cron = "5 5 * * *"),
      (live) => (live.owner = "maintainer"),
      (live) => (live.variables.STRAY = `${HIDDEN_PREFIX}stray`),
      (live) => (live.variables.A = `${HIDDEN_PREFIX}edited`),
      (live) => (live.inputs.stray = `${HIDDEN_PREFIX}input`),
    ),
  ),
  { maxLength: 3 },
);

export const FAULTS = {
  "lost reply": { when: "after", reset: true },
  reset: { reset: true },
  "502 before": { reply: replies.badGateway },
  "502 after": { when: "after", reply: replies.badGateway },
  429: { reply: replies.rateLimited(1) },
  // To GitLab, a client whose requests all stop arriving is a client that was killed.
  kill: { reset: true, times: Infinity },
};

export const fault = (requests) =>
  fc.record({ kind: fc.constantFrom(...Object.keys(FAULTS)), nth: fc.integer({ min: 1, max: requests }) });
