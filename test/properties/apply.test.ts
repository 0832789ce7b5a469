import { isDeepStrictEqual } from "node:util";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { scene, settingsOf } from "../support/scene.ts";
import { fault, FAULTS, HIDDEN_PREFIX, meddling, schedulesFile, SECRETS, seeded } from "./arbitraries.ts";

const APPLY = "apply --yes --allow-mass-delete --verbose";
const env = SECRETS;

/** What decides a run. A mark in a variable does not. */
function behaviour(live) {
  const {
    variables: { SCHEDSYNC_ID: _, ...variables },
    ...rest
  } = settingsOf(live);
  return JSON.parse(JSON.stringify({ ...rest, variables }));
}

/** A project with the first file applied and then meddled with, beside schedules that are not the file's. */
async function arrange(first, changes, second, graphql) {
  const s = await scene(first, { graphql });
  await s.applied({ env });
  const managed = [...s.project.schedules];
  for (const live of managed)
    if (first.schedules.a?.variables?.K && live.description.startsWith("a")) live.variables.K = `${HIDDEN_PREFIX}kept`;
  for (const [index, change] of managed.length > 0 ? changes : []) change(managed[index % managed.length]);
  const others = [
    s.project.addSchedule({ description: "by hand", owner: "maintainer", variables: { T: `${HIDDEN_PREFIX}other` } }),
    s.project.addSchedule({ description: "theirs", variables: { SCHEDSYNC_ID: "team/z" } }),
  ];
  s.declare(second);
  return { s, others };
}

async function holds(first, changes, second, graphql, { kind, nth }) {
  const { s: started, others } = await arrange(first, changes, second, graphql);
  await using s = started;
  const outputs = [await s.run("plan --format json", { env })];
  // A kept value that would be lost is rightly refused.
  fc.pre(!outputs[0].stderr.includes("would be deleted"));

  const untouched = JSON.stringify(others);
  const before = new Map(s.project.schedules.map((live) => [live.id, behaviour(live)]));
  const seenActive = [];
  let most = 0;
  s.gitlab.afterRequest = () => {
    seenActive.push(...s.project.schedules.filter(({ active }) => active).map((live) => [live.id, behaviour(live)]));
    most = Math.max(most, s.project.schedules.length);
  };

  const injected = s.gitlab.fault({ nth, ...FAULTS[kind] });
  outputs.push(await s.run(APPLY, { env }));
  injected.times = 0;
  if (kind === "kill") outputs.push(await s.run(APPLY, { env }));
  expect(outputs.at(-1)).toMatchObject({ code: 0 });

  s.gitlab.clearLog();
  outputs.push(await s.run(APPLY, { env }));
  expect(s.gitlab.writes()).toEqual([]);
  const count = Object.values(second.schedules).filter(Boolean).length + others.length;
  expect([s.project.schedules.length, most <= Math.max(count, before.size)]).toEqual([count, true]);
  expect(JSON.stringify(s.project.schedules.filter((live) => others.includes(live)))).toBe(untouched);

  const after = new Map(s.project.schedules.map((live) => [live.id, behaviour(live)]));
  expect(
    seenActive.filter(([id, state]) => ![before, after].some((whole) => isDeepStrictEqual(whole.get(id), state))),
  ).toEqual([]);
  expect(outputs.map(({ output }) => output).join()).not.toMatch(
    new RegExp(`${HIDDEN_PREFIX}|${s.gitlab.env().GITLAB_TOKEN}|hit a bug`),
  );
}

test("whatever fails, apply converges with no mixed state, duplicate, stray write or leak", async () => {
  await expect(
    fc.assert(fc.asyncProperty(schedulesFile, meddling, schedulesFile, fc.boolean(), fault(24), holds), seeded(80)),
  ).resolves.toBeUndefined();
});

test.each(Object.keys(FAULTS))(
  "and so it does with a %s at each request of a create, a rename and a delete",
  async (kind) => {
    const defaults = { cron: "0 1 * * *" };
    const first = {
      defaults,
      schedules: { a: { active: "keep", variables: { A: "1", B: "1" } }, gone: { cron: "@daily" } },
    };
    const second = {
      defaults,
      schedules: {
        b: { active: "keep", renamed_from: "a", variables: { A: "2", E: { env: "KEY" } }, inputs: { n: 1 } },
        c: {},
      },
    };
    const owned = [[0, (live) => (live.owner = "maintainer")]];
    for (let nth = 1; nth <= 20; nth++)
      await expect(holds(first, owned, second, true, { kind, nth })).resolves.toBeUndefined();
  },
);
