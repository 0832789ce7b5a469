import { expect, test } from "@jest/globals";
import { scene } from "../support/scene.ts";

const MANY = { schedules: { "job_${{ n }}": { cron: "@daily", matrix: { n: [1, 2, 3, 4, 5, 6] } } } };
const states = ({ schedules }) => schedules.map(({ active, variables }) => [active, Object.keys(variables).length]);

test.each(["SIGINT", "SIGTERM"])(
  "%s lets the schedule under way finish, begins no other, and exits 130",
  async (signal) => {
    await using s = await scene(MANY);
    const { child, result } = s.directory.start("apply --yes --concurrency 1");
    const noticed = () => new Promise((done) => child.stderr.on("data", (text) => text.includes("Stopping") && done()));
    s.gitlab.fault({ match: /^POST .*variables/, run: () => (child.kill(signal), noticed()) });
    expect(await result).toMatchObject({ code: 130, stdout: expect.stringContaining("5 not begun") });
    expect(states(s.project)).toEqual([[true, 2]]);
  },
);

test("after kill -9 nothing half-built is active, and the next apply finishes it", async () => {
  await using s = await scene(MANY);
  const { child, result } = s.directory.start("apply --yes");
  s.gitlab.fault({ match: /^POST .*variables/, nth: 5, run: () => (child.kill("SIGKILL"), result) });
  await result;
  await s.gitlab.idle();
  expect(states(s.project)).not.toContainEqual([true, expect.not.closeTo(2)]);
  expect([(await s.directory.run("apply --yes")).code, states(s.project)]).toEqual([
    0,
    Array.from({ length: 6 }, () => [true, 2]),
  ]);
});

test("a reader that leaves early, as head does, neither stops an apply nor draws a stack trace", async () => {
  await using s = await scene(MANY);
  const { child, result } = s.directory.start("apply --yes");
  child.stdout.destroy();
  const { code, stderr } = await result;
  expect([code, stderr.includes("EPIPE"), s.project.schedules.length]).toEqual([0, false, 6]);
});

test("report replaces a page, and no other file", async () => {
  await using s = await scene(MANY, { files: { "report.html": "old" } });
  const before = s.directory.read("schedules.yml");
  const codes = [
    (await s.run("report --output report.html")).code,
    (await s.run("report --output schedules.yml")).code,
  ];
  expect([codes, s.directory.read("schedules.yml")]).toEqual([[0, 1], before]);
  expect(s.directory.read("report.html")).toContain("job_6");
});

test("on a terminal a backfill draws a bar, with counts and the time left", async () => {
  await using s = await scene(MANY, { project: { outcome: () => ({ runningMs: 300 }) } });
  const terminal = "Object.assign(process.stderr, { isTTY: true, columns: 100, clearLine() {}, cursorTo() {} });";
  s.directory.write({ "terminal.mjs": terminal });
  const command = "backfill job_1 --from 2024-01-01 --to 2024-01-02 --max-active 1 --yes";
  const result = await s.directory.run(command, { env: { NODE_OPTIONS: "--import ./terminal.mjs" } });
  expect(result).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/1\/2 {2}1 running, 0 unsuccessful, (\?|\d+s) left/),
  });
});
