import { rmSync } from "node:fs";
import { join } from "node:path";
import { aliasBomb, ciFile, crontab, schedulesFile } from "./inputs.ts";
import { measure, measureProgram, stage } from "./measure.ts";

const sized = (count, noun) => `${count.toLocaleString("en")} ${noun}`;

export async function* startUp() {
  await using on = await stage({});
  const node = await measureProgram(on, [process.execPath, "-e", "0"]);
  yield ["`node -e 0`", "", node];
  const row = (command, size, result) => [
    `\`${command}\`: ${(result.milliseconds / node.milliseconds).toFixed(1)}x Node`,
    size,
    result,
  ];
  yield row("--help", "", await measure(on, "--help"));
  const before = () => rmSync(join(on.directory.path, "schedules.yml"), { force: true });
  yield row("init", "", await measure(on, "init", { before }));
  on.directory.write({ "schedules.yml": schedulesFile(5) });
  yield row("validate", "5 schedules", await measure(on, "validate"));
  on.directory.write({ ".gitlab-ci.yml": ciFile(15, 5) });
  yield row("validate", "5 schedules, 15 jobs", await measure(on, "validate"));
}

/** The commands that need no GitLab, each at two sizes. */
export async function* offline() {
  for (const count of [1000, 10_000]) {
    await using on = await stage({ "schedules.yml": schedulesFile(count) });
    for (const command of ["validate", "render", "next"])
      yield [`\`${command}\``, sized(count, "schedules"), await measure(on, command)];
  }
  for (const count of [200, 2000]) {
    const files = { "schedules.yml": schedulesFile(count), ".gitlab-ci.yml": ciFile(count * 2.5, count) };
    await using on = await stage({ ...files, crontab: crontab(count) });
    const size = `${sized(count, "schedules")}, ${sized(count * 2.5, "jobs")}`;
    yield ["`validate`", size, await measure(on, "validate --strict")];
    yield ["`graph`", size, await measure(on, "graph job_1")];
    yield ["`import --crontab`", sized(count, "lines"), await measure(on, "import --crontab crontab")];
  }
}

export async function* refusals() {
  const matrix = Object.fromEntries(["a", "b", "c", "d", "e", "f", "g"].map((key) => [key, [1, 2, 3, 4, 5, 6, 7, 8]]));
  const files = {
    "an alias bomb": aliasBomb(),
    "11 MiB": `schedules: {}\n${"# padding\n".repeat(1_150_000)}`,
    "690,000 levels of nesting": `schedules: ${"[".repeat(690_000)}`,
    "4 million values": `schedules: [${"a,".repeat(4_000_000)}]`,
    "60,000 schedules": schedulesFile(60_000),
    "a matrix of 2 million": JSON.stringify({ schedules: { "${{ a }}": { cron: "@daily", matrix } } }),
  };
  for (const [name, contents] of Object.entries(files)) {
    await using on = await stage({ "schedules.yml": contents });
    yield ["`validate`, refused", name, await measure(on, "validate", { exit: 1, prints: /limit/ })];
  }
}
