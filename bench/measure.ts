import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { startSandbox } from "../test/sandbox/index.ts";
import { BIN, workspace } from "../test/support/cli.ts";

export const LATENCY = 50;
const RUNS = Number(process.env.RUNS ?? 5);

/** Makes Node write its peak memory, in kilobytes, to the fourth stream. */
const MEMORY_HOOK = `data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))`;

/** A sandbox and a directory whose commands reach it. */
export async function stage(files, settings = {}) {
  const gitlab = await startSandbox({ latency: LATENCY, scheduleLimit: 1000, ...settings });
  const directory = workspace(files);
  return {
    gitlab,
    directory,
    /** Sets something up through the CLI, with no latency. */
    async prepare(command) {
      gitlab.settings.latency = 0;
      const { code, stderr } = await directory.run(command, { env: gitlab.env() });
      if (code !== 0) throw new Error(stderr);
      gitlab.settings.latency = LATENCY;
    },
    async [Symbol.asyncDispose]() {
      directory[Symbol.dispose]();
      await gitlab[Symbol.asyncDispose]();
    },
  };
}

async function runOnce({ gitlab, directory }, [program, ...words], { before, exit = 0, prints = /^/ }) {
  await before?.();
  gitlab.clearLog();
  const env = { PATH: process.env.PATH, ...(gitlab.projects.length > 0 && gitlab.env()) };
  const start = performance.now();
  const child = spawn(program, words, { cwd: directory.path, env, stdio: ["ignore", "pipe", "pipe", "pipe"] });
  const [[code], stdout, stderr, kilobytes] = await Promise.all([
    once(child, "close"),
    ...child.stdio.slice(1).map((stream) => text(stream)),
  ]);
  const milliseconds = performance.now() - start;
  if (code !== exit || !prints.test(stdout + stderr))
    throw new Error(`${words.join(" ")} exited with ${code}:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  return { milliseconds, requests: gitlab.requests.length, megabytes: Number(kilobytes) / 1024 || undefined };
}

/**
 * The median of whole processes, after one run that warms the caches and, for Node, gives the peak memory. A run that
 * does not exit with `exit` and print `prints` stops the benchmark. `before` resets the state for each run.
 */
export async function measureProgram(on, argv, expectations = {}) {
  const [program, ...words] = argv;
  const hooked = program === process.execPath ? [program, "--import", MEMORY_HOOK, ...words] : argv;
  const warmUp = await runOnce(on, hooked, expectations);
  const runs = [];
  for (let run = 0; run < (warmUp.milliseconds > 5000 ? Math.min(RUNS, 3) : RUNS); run++)
    runs.push(await runOnce(on, argv, expectations));
  const median = runs.sort((a, b) => a.milliseconds - b.milliseconds)[runs.length >> 1];
  return { ...median, megabytes: warmUp.megabytes };
}

export const measure = (on, command, expectations?) =>
  measureProgram(on, [process.execPath, BIN, ...command.split(" ")], expectations);
