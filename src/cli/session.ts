import type { Clock } from "../cron/time.ts";
import { UserError } from "../errors.ts";
import type { Terminal } from "../output/terminal.ts";
import { Secret } from "../schedule/secret.ts";
import type { Environment } from "./environment.ts";
import { type Origin, projectOn, readOrigin, readOriginHead } from "./origin.ts";
import type { CommonOptions } from "./program.ts";

export const INTERRUPTED = 130;

interface Surroundings {
  terminal: Terminal;
  options: CommonOptions;
  env: Environment;
  cwd: string;
  clock: Clock;
  /** Aborted by Ctrl-C, once a command is `writing`. */
  stop: AbortSignal;
}

function normalizeServer(text: string): string {
  const url = URL.parse(text.includes("://") ? text.trim() : `https://${text.trim()}`);
  // The text is not echoed, since it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new UserError(
      "The server's URL is not valid. Write it as https://gitlab.example.com, with no user, password or query.",
    );
  }
  return url.origin + url.pathname.replace(/(\/+api\/v4)?\/*$/, "");
}

/** What a command is given: the world around it, and what follows from that. */
export class Session {
  readonly terminal: Terminal;
  readonly options: CommonOptions;
  readonly env: Environment;
  readonly cwd: string;
  readonly clock: Clock;
  readonly stop: AbortSignal;
  /** Until a command sets this, Ctrl-C ends the process at once. */
  writing = false;
  #origin: { found: Origin | undefined } | undefined;
  #originHead: { found: string | undefined } | undefined;

  constructor({ terminal, options, env, cwd, clock, stop }: Surroundings) {
    this.terminal = terminal;
    this.options = options;
    this.env = env;
    this.cwd = cwd;
    this.clock = clock;
    this.stop = stop;
  }

  readonly secret = (name: string): Secret | undefined => {
    const value = this.env(name);
    return value === undefined ? undefined : new Secret(value);
  };

  get origin(): Origin | undefined {
    return (this.#origin ??= { found: readOrigin(this.cwd) }).found;
  }

  get originHead(): string | undefined {
    return (this.#originHead ??= { found: this.origin && readOriginHead(this.cwd) }).found;
  }

  server(): string | undefined {
    const given = this.options.url ?? this.env("GITLAB_URL") ?? this.env("CI_SERVER_URL");
    if (given !== undefined) return normalizeServer(given);
    return this.origin?.url.hostname === "gitlab.com" ? "https://gitlab.com" : undefined;
  }

  /** The project that this directory is a checkout of. With no server set, `origin` is taken at its word. */
  checkoutProject(): string | undefined {
    const inJob = this.env("CI_PROJECT_PATH");
    if (inJob || !this.origin) return inJob;
    const server = this.server();
    return server === undefined ? this.origin.path : projectOn(this.origin, server);
  }

  /** The project to use when neither `--project` nor the file names one. */
  defaultProject(): string | undefined {
    return this.env("GITLAB_PROJECT")?.trim() ?? this.checkoutProject();
  }

  /** Returns an exit code if the command must not go on. */
  async confirm(question: string, yes: boolean | undefined): Promise<number | undefined> {
    if (yes) return undefined;
    if (!this.terminal.interactive)
      throw new UserError("Nothing was changed: there is no terminal to ask at. Pass --yes to go ahead.");
    const answer = await this.terminal.ask(`${question} [y/N] `, this.stop);
    if (/^\s*y(es)?\s*$/i.test(answer ?? "")) return undefined;
    this.terminal.info("Nothing was changed.");
    return answer === undefined ? INTERRUPTED : 1;
  }
}
