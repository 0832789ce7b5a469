import { setTimeout } from "node:timers/promises";
import type { Clock } from "../cron/time.ts";
import { messageOf, UserError } from "../errors.ts";
import { printableLines } from "../output/escape.ts";
import { Terminal } from "../output/terminal.ts";
import { readEnvironment } from "./environment.ts";
import type { CommonOptions, LoadCommand } from "./program.ts";
import { INTERRUPTED, Session } from "./session.ts";

const systemClock: Clock = {
  now: Date.now,
  sleep: (milliseconds, signal) => setTimeout(Math.max(0, milliseconds), undefined, { signal }).catch(() => undefined),
};

/** Runs a command, and turns whatever happens into an exit code. */
export async function runCommand(
  load: LoadCommand,
  options: CommonOptions,
  names: string[],
  host: NodeJS.Process,
  clock = systemClock,
): Promise<number> {
  const terminal = new Terminal(host);
  const stopper = new AbortController();
  let session: Session | undefined;

  const interrupt = () => {
    if (!session?.writing || stopper.signal.aborted) host.exit(INTERRUPTED);
    terminal.info("Stopping once the writes under way are done. Press Ctrl-C again to stop at once.");
    stopper.abort();
  };
  host.on("SIGINT", interrupt).on("SIGTERM", interrupt);

  try {
    const cwd = host.cwd();
    session = new Session({ terminal, options, clock, cwd, stop: stopper.signal, env: readEnvironment(host.env, cwd) });
    const code = await (await load()).run(session, options as never, names);
    return stopper.signal.aborted ? INTERRUPTED : code;
  } catch (error) {
    const bug = `schedsync hit a bug: ${messageOf(error)}. Please report it, with the output of --verbose.`;
    const stack = options.verbose && Error.isError(error) ? `\n${error.stack}` : "";
    terminal.message(printableLines(error instanceof UserError ? error.message : bug + stack));
    return stopper.signal.aborted ? INTERRUPTED : 1;
  }
}
