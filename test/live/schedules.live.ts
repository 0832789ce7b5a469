import { expect, test } from "@jest/globals";
import { parseCron } from "../../src/cron/cron.ts";
import { nextTick } from "../../src/cron/ticks.ts";
import { UserError } from "../../src/errors.ts";
import { readInBulk } from "../../src/gitlab/read-bulk.ts";
import { readByRest } from "../../src/gitlab/read-rest.ts";
import { LATEST_START } from "../../src/runs/credit.ts";
import { connectTo, opened } from "../support/client.ts";
import { api, PROJECT, scratch, SERVER, TOKEN } from "./scratch.ts";

const VARIED = {
  cron: "@weekly",
  timezone: "London",
  variables: { VERSION: "1.10", EMPTY: "", TEXT: " größe\n$HOME ", SETTINGS: { value: "a: 1", type: "file" } },
};
const UNCHANGED = { summary: { create: 0, update: 0, delete: 0, unchanged: 1 } };

test("what is written reads back as no difference", async () => {
  await using s = await scratch(VARIED);
  expect((await s.run("plan --format json")).json()).toMatchObject(UNCHANGED);
});

test("the list has no variables, and a short ref is stored in full", async () => {
  await using s = await scratch();
  expect([s.entry.variables, s.entry.ref]).toEqual([undefined, expect.stringMatching(/^refs\/heads\//)]);
  expect((await s.read()).variables).toContainEqual(
    expect.objectContaining({ key: "SCHEDSYNC_ID", value: `${s.scope}/probe` }),
  );
});

test("GraphQL gives what REST does", async () => {
  await using s = await scratch(VARIED);
  const gitlab = connectTo(SERVER, TOKEN);
  const own = (live) => opened({ ...live, schedules: live.schedules.filter(({ id }) => id === s.entry.id) });
  expect((await readInBulk(gitlab, [PROJECT])).projects.map(own)).toEqual([own(await readByRest(gitlab, PROJECT))]);
});

test("a repeated write is told apart from a failed one", async () => {
  await using s = await scratch();
  const again = await api("POST", `${s.path}/variables`, { key: "PIPELINE_NAME", value: "probe" });
  expect(again).toMatchObject({ status: 400, body: { message: { key: [expect.stringContaining("taken")] } } });
  expect((await api("DELETE", `${s.path}/variables/ABSENT`)).status).toBe(404);
  expect((await api("POST", `${s.path}/take_ownership`)).status).toBeLessThan(300);
});

test("a rename and an update of many writes keep the schedule's id", async () => {
  await using s = await scratch(VARIED);
  await s.apply({ renamed_from: "probe", cron: "0 0 29 2 *", active: true, variables: { VERSION: "2" } }, "renamed");
  const { variables, ...rest } = await s.read();
  expect(rest).toMatchObject({ description: s.scope, active: true, cron: "0 0 29 2 *" });
  expect(Object.fromEntries(variables.map(({ key, value }) => [key, value]))).toEqual({
    PIPELINE_NAME: "renamed",
    SCHEDSYNC_ID: `${s.scope}/renamed`,
    VERSION: "2",
  });
});

test("inputs keep their names, and are changed and removed one by one (GitLab 17.11)", async () => {
  await using s = await scratch({ inputs: { shards: 4, runLabel: "a" } });
  expect((await s.run("plan --format json")).json()).toMatchObject(UNCHANGED);
  await s.apply({ inputs: { runLabel: "b" } });
  expect((await s.read()).inputs).toEqual([{ name: "runLabel", value: "b" }]);
});

test("GitLab plans its next start just after the tick that we compute", async () => {
  await using s = await scratch();
  const cases = [
    ["30 4 * * mon-fri", "Europe/Berlin"],
    ["0 9 L * *", "Pacific Time (US & Canada)"],
    ["0 9 * * tue#2", "Asia/Kathmandu"],
    ["0 9 13 * fri", "UTC"],
    ["0 9 1-7 * mon&", "+05:30"],
    ["0 22 * * sat-mon", "Sydney"],
  ];
  for (const [cron, zone] of cases) {
    const { body } = await api("PUT", s.path, { cron, cron_timezone: zone });
    const late = Date.parse(body.next_run_at) - nextTick(parseCron(cron, zone), Date.parse(body.updated_at));
    expect({ cron, late, inTime: late >= 0 && late <= LATEST_START }).toMatchObject({ inTime: true });
  }
});

test.each([{ cron: "0 9 ? * MON" }, { cron: "0 0 30 2 *" }, { cron_timezone: "europe/berlin" }])(
  "GitLab rejects %j, as we do",
  async (fields) => {
    await using s = await scratch();
    expect((await api("PUT", s.path, fields)).status).toBe(400);
    expect(() => parseCron(fields.cron ?? "@daily", fields.cron_timezone ?? "UTC")).toThrow(UserError);
  },
);
