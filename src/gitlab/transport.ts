import pLimit, { type LimitFunction } from "p-limit";

import { type Clock, formatDuration, MINUTE, SECOND } from "../cron/time.ts";
import { HIDDEN, Secret } from "../schedule/secret.ts";
import { GitLabError } from "./error.ts";
import { networkError, statusError } from "./explain.ts";

export interface Connection {
  /** With any sub-path, and no trailing slash. */
  url: string;
  token: Secret;
  /** Requests in flight across the whole run. */
  concurrency: number;
  /** For one attempt, in milliseconds. */
  timeout: number;
  clock: Clock;
  /** Ends the waits between attempts. A request in flight is left to finish. */
  stop: AbortSignal;
  notify: (message: string) => void;
  trace: ((line: string) => void) | undefined;
}

export interface Request {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Below the server's URL. */
  path: string;
  query?: URLSearchParams;
  /** May hold `Secret`s, which are revealed here and nowhere else. */
  body?: object;
  /** Whether to send it again when the first attempt may have been carried out. */
  repeatable: boolean;
  /** Multiplies the timeout. */
  patience?: number;
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: unknown;
}

/** How many failures of each kind one request survives. */
const RETRIES = { throttled: 10, timeout: 1, other: 4 };
const LONGEST_WAIT = 5 * MINUTE;
const MAX_REDIRECTS = 3;

/** The JSON to send, and a function that removes its secrets from whatever GitLab says about it. */
function encode(body: object | undefined, token: Secret): { json: string | undefined; hide: (text: string) => string } {
  const secrets = [token.reveal()];
  const json = JSON.stringify(body, function reveal(this: Record<string, unknown>, key, value: unknown) {
    const original = this[key];
    if (!(original instanceof Secret)) return value;
    secrets.push(
      ...[original.reveal()]
        .flat()
        .map(String)
        .flatMap((text) => [text, JSON.stringify(text).slice(1, -1)]),
    );
    return original.reveal();
  });
  const hide = (text: string) =>
    secrets
      .filter(Boolean)
      .sort((a, b) => b.length - a.length)
      // A short value would match inside ordinary words.
      .reduce(
        (rest, secret) =>
          rest.replaceAll(
            secret.length < 6 ? new RegExp(`(?<!\\w)${RegExp.escape(secret)}(?!\\w)`, "g") : secret,
            HIDDEN,
          ),
        text,
      );
  return { json, hide };
}

/** The one way to GitLab, for REST and GraphQL alike. */
export class Transport {
  readonly #connection: Connection;
  readonly #limit: LimitFunction;
  #pausedUntil = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#limit = pLimit(connection.concurrency);
  }

  async send(request: Request): Promise<Reply> {
    const { clock, stop } = this.#connection;
    const failures = { throttled: 0, timeout: 0, other: 0 };
    let uncertain = false;
    for (;;) {
      try {
        return await this.#limit(() => this.#attempt(request));
      } catch (error) {
        if (!(error instanceof GitLabError)) throw error;
        const { failure } = error;
        uncertain ||= failure.uncertain === true;
        const kind = failure.status === 429 ? "throttled" : failure.reason === "timeout" ? "timeout" : "other";
        const count = failures[kind]++;
        const hopeless = count >= RETRIES[kind] || this.#pausedUntil - clock.now() > LONGEST_WAIT || stop.aborted;
        if (!failure.transient || hopeless || (uncertain && !request.repeatable)) {
          throw new GitLabError(error.message, { ...failure, uncertain });
        }
        if (kind === "throttled" && this.#pausedUntil <= clock.now())
          this.#pause(Math.min(SECOND * 2 ** count, MINUTE));
        if (kind !== "throttled") await clock.sleep(Math.round(250 * 2 ** count * (0.75 + Math.random() / 2)), stop);
      }
    }
  }

  /** Holds back every request, since GitLab counts them per user. */
  #pause(milliseconds: number): void {
    const { clock, notify } = this.#connection;
    const now = clock.now();
    if (this.#pausedUntil <= now && milliseconds >= 2 * SECOND)
      notify(`GitLab asks for a pause of ${formatDuration(milliseconds)}.`);
    this.#pausedUntil = Math.max(this.#pausedUntil, now + milliseconds);
  }

  async #awaitPause(): Promise<void> {
    const { clock, stop } = this.#connection;
    for (let wait; (wait = this.#pausedUntil - clock.now()) > 0; await clock.sleep(wait, stop)) {
      if (stop.aborted || wait > LONGEST_WAIT) {
        throw new GitLabError(
          `GitLab takes no requests for another ${formatDuration(wait)}. Run the command again then.`,
          { transient: true },
        );
      }
    }
  }

  async #attempt(request: Request, redirects: readonly URL[] = []): Promise<Reply> {
    await this.#awaitPause();
    const { url: server, token, clock } = this.#connection;
    const url =
      redirects.at(-1) ??
      new URL(`${server}/${request.path}${request.query?.size ? `?${request.query.toString()}` : ""}`);
    const call = `${request.method} ${url.pathname}`;
    const { json, hide } = encode(request.body, token);
    const { response, text } = await this.#exchange(request, url, json);
    const { status } = response;

    const retryAfter = response.headers.get("retry-after");
    if (retryAfter && (status === 429 || status === 503)) {
      this.#pause(
        (/^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * SECOND : Date.parse(retryAfter) - clock.now()) || 0,
      );
    }
    if (status >= 400) throw statusError(call, status, text, hide);
    if (status >= 300) {
      // A renamed project redirects reads to its id. Anywhere else, the token must not follow.
      const target = URL.parse(response.headers.get("location") ?? "", url);
      const withinApi = target?.href.startsWith(`${server}/api/`) && redirects.length < MAX_REDIRECTS;
      if (target && withinApi && request.method === "GET") return this.#attempt(request, [...redirects, target]);
      const where = target ? hide(`${target.origin}${target.pathname}`) : "nowhere";
      throw new GitLabError(
        `${server} redirects ${call} to ${where}, which is not followed. Set GITLAB_URL or --url to the address at which GitLab's API answers without a sign-in.`,
        { status },
      );
    }
    try {
      return { status, headers: Object.fromEntries(response.headers), body: text === "" ? null : JSON.parse(text) };
    } catch {
      const what = /^\s*</.test(text) ? "an HTML page, probably a sign-in page" : "something that is not JSON";
      throw new GitLabError(
        `${server} answered ${call} with ${what}. Check that the URL is GitLab's and that no proxy asks for a sign-in.`,
        { uncertain: true },
      );
    }
  }

  /** One timeout covers the body too. */
  async #exchange({ method, patience = 1 }: Request, url: URL, body: string | undefined) {
    const { token, timeout, clock, trace } = this.#connection;
    const started = clock.now();
    let outcome = "failed";
    try {
      const response = await fetch(url, {
        method,
        body,
        headers: {
          authorization: `Bearer ${token.reveal()}`,
          accept: "application/json",
          "user-agent": "schedsync",
          ...(body !== undefined && { "content-type": "application/json" }),
        },
        redirect: "manual",
        signal: AbortSignal.timeout(timeout * patience),
      });
      const text = await response.text();
      outcome = String(response.status);
      return { response, text };
    } catch (error) {
      throw networkError(`${method} ${url.pathname}`, url.origin, error);
    } finally {
      trace?.(`${method} ${url.pathname}${url.search} ${outcome} ${clock.now() - started} ms`);
    }
  }
}
