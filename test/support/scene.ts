import { PassThrough } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { stringify } from "yaml";
import { createProgram } from "../../src/cli/program.ts";
import { runCommand } from "../../src/cli/run-command.ts";
import { startSandbox } from "../sandbox/index.ts";
import { workspace } from "./cli.ts";

/** Waits take two milliseconds and move the clock on, so that back-off and polling cost a test nothing. */
function hastyClock(start) {
  let offset = start === undefined ? 0 : Date.parse(start) - Date.now();
  const clock = {
    now: () => Date.now() + offset,
    async sleep(milliseconds) {
      const until = clock.now() + milliseconds;
      await setTimeout(2);
      offset += Math.max(0, until - clock.now());
    },
  };
  return clock;
}

/** The whole CLI in this process. `answer` makes stdin a terminal, and is called when the question is asked. */
async function runInProcess(words, { cwd, env, clock, answer, signals }) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const result = { code: -1, stdout: "", stderr: "" };
  stdout.on("data", (text) => (result.stdout += text));
  stderr.on("data", (text) => {
    result.stderr += text;
    if (String(text).includes("[y/N]")) stdin.write(`${answer()}\n`);
  });
  const host = {
    stdin: Object.assign(stdin, { isTTY: Boolean(answer) }),
    stdout,
    stderr,
    env,
    cwd: () => cwd,
    exit() {},
  };
  const on = (_signal, handler) => ((signals.interrupt = handler), { on });
  const program = createProgram(async (load, options, names) => {
    result.code = await runCommand(load, options, names, { ...host, on }, clock);
  });
  for (const command of [program, ...program.commands]) command.exitOverride();
  await program.parseAsync(words, { from: "user" });
  await setTimeout(0);
  return { ...result, output: result.stdout + result.stderr, json: () => JSON.parse(result.stdout) };
}

/** A sandbox with the project data/warehouse, and a directory with a schedules file, which may be given as an object. */
export async function scene(file, { project: seed = {}, files = {}, now, ...settings }: Record<string, never> = {}) {
  const clock = hastyClock(now);
  const gitlab = await startSandbox({ scheduleLimit: 100, now: clock.now, ...settings });
  const project = gitlab.addProject("data/warehouse", { branches: ["main", "develop"], tags: ["v1"], ...seed });
  const directory = workspace(files, gitlab.env());
  const declare = (contents) =>
    directory.write({ "schedules.yml": typeof contents === "string" ? contents : stringify(contents) });
  declare(file);
  const signals = { interrupt: () => {} };

  return {
    gitlab,
    project,
    clock,
    declare,
    /** For running the built CLI. */
    directory,
    interrupt: () => signals.interrupt(),
    run(command, { env = {}, as, answer } = {}) {
      const words = Array.isArray(command) ? command : command.split(" ");
      return runInProcess(words, {
        cwd: directory.path,
        env: { ...gitlab.env(project, as), ...env },
        clock,
        answer,
        signals,
      });
    },
    /** Applies the file as a starting point, and forgets the requests that took. */
    async applied(options = {}) {
      const { code, stderr } = await this.run("apply --yes", options);
      if (code !== 0) throw new Error(stderr);
      gitlab.clearLog();
    },
    async [Symbol.asyncDispose]() {
      directory[Symbol.dispose]();
      await gitlab[Symbol.asyncDispose]();
    },
  };
}

/** A file with the one schedule `etl`, daily at 02:00. */
export const etlFile = (settings = {}, top = {}) => ({
  ...top,
  schedules: { etl: { cron: "0 2 * * *", ...settings } },
});

/** What a schedule does, without what GitLab keeps about it. */
export const settingsOf = ({ description, cron, timezone, ref, active, variables, inputs }) => ({
  description,
  cron,
  timezone,
  ref,
  active,
  variables: { ...variables },
  inputs: { ...inputs },
});

/** The ticks of the pipelines that were started through the API, in order. */
export const startedTicks = (project) =>
  project.pipelines
    .filter(({ source }) => source === "api")
    .map(({ variables, inputs }) => variables.CI_PIPELINE_CREATED_AT ?? inputs.day);
