import { expect, test } from "@jest/globals";
import { replies } from "../sandbox/index.ts";
import { scene, settingsOf } from "../support/scene.ts";

const file = (settings = {}, name = "a") => ({ schedules: { [name]: { cron: "0 2 * * *", ...settings } } });
const always = (match, reply) => ({ match, reply, times: Infinity });
const status = (code) => ({ status: code, body: { message: String(code) } });

test("a variable's route that fails both ways does not leave the schedule paused", async () => {
  await using s = await scene(file({ variables: { A: 1, B: 1 } }));
  await s.applied();
  const before = settingsOf(s.project.schedules[0]);
  s.declare(file({ variables: { A: 2, B: 2 } }));
  s.gitlab.fault(always("/variables/B", status(500)));
  expect([(await s.run("apply --yes")).code, settingsOf(s.project.schedules[0])]).toEqual([1, before]);
});

test("a create that timed out is not sent again", async () => {
  await using s = await scene(file());
  s.gitlab.fault({ match: /^POST .*schedules$/, reply: status(504) });
  expect([(await s.run("apply --yes")).code, s.gitlab.writes().length]).toEqual([1, 1]);
});

test("a failed delete holds back the schedule that would run beside it, and no other", async () => {
  const variables = { PIPELINE_NAME: "etl" };
  await using s = await scene(file({ variables }));
  await s.applied();
  s.declare({ schedules: { ...file({ variables }, "b").schedules, ...file({}, "c").schedules } });
  s.gitlab.fault(always("DELETE", status(500)));
  const { code, stderr } = await s.run("apply --yes");
  expect([code, stderr, s.project.schedules.map(({ description }) => description)]).toEqual([
    1,
    expect.stringContaining("both would run"),
    ["a", "c"],
  ]);
});

test("a copy that alone holds a kept value is not deleted", async () => {
  await using s = await scene(file({ variables: { K: { keep: true } } }));
  for (const more of [{}, { K: "x" }])
    s.project.addSchedule({ description: "a", variables: { SCHEDSYNC_ID: "a", ...more } });
  expect([(await s.run("apply --yes")).stderr, s.gitlab.writes()]).toEqual([
    expect.stringContaining("in the copy"),
    [],
  ]);
});

test("a schedule that is deleted during the read is made again", async () => {
  await using s = await scene(file(), { graphql: false });
  await s.applied();
  s.gitlab.fault({ match: /^GET .*schedules\/\d+$/, run: () => s.project.schedules.pop() });
  expect([(await s.run("apply --yes")).code, s.project.schedules.length]).toEqual([0, 1]);
});

test.each([
  ["/metadata", 403],
  ["/repository/", 403],
])("where %s answers %i, apply goes on", async (route, code) => {
  await using s = await scene(file({ inputs: { n: 1 } }));
  s.gitlab.fault(always(route, status(code)));
  expect((await s.run("apply --yes")).code).toBe(0);
});

test("an Owner through an invited group may set variables that only Owners may", async () => {
  await using s = await scene(file(), { project: { variablesRole: "owner" } });
  s.gitlab.addUser("guest-owner", { role: "owner", invited: true });
  expect((await s.run("apply --yes", { as: "guest-owner" })).code).toBe(0);
});

test("with no list of protected branches, a branch that the user cannot push to is refused", async () => {
  await using s = await scene(file(), {
    project: { protectedBranches: { main: { push: "no_one", merge: "no_one" } } },
  });
  s.gitlab.fault(always("/protected_branches", replies.notFoundPage));
  expect([(await s.run("apply --yes")).code, s.gitlab.writes()]).toEqual([1, []]);
});

test("a project with CI/CD off is an error through GraphQL too", async () => {
  await using s = await scene(file(), { project: { ciEnabled: false } });
  expect(await s.run("plan")).toMatchObject({ code: 1, stderr: expect.stringContaining("CI/CD is enabled") });
});

test("a Reporter is told of a blocked owner, whose schedule GitLab has paused", async () => {
  await using s = await scene(file());
  s.gitlab.addUser("left", { role: "maintainer" }).state = "blocked";
  s.project.addSchedule({ description: "a", owner: "left", active: false });
  expect((await s.run("plan", { as: "reporter" })).stdout).toContain("@left, is blocked");
});
