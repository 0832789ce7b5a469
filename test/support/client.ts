import { setTimeout } from "node:timers/promises";
import { GitLab } from "../../src/gitlab/client.ts";
import { Secret } from "../../src/schedule/secret.ts";

/** Our own client, without the CLI around it. */
export const connectTo = (url, token, clock = { now: Date.now, sleep: (milliseconds) => setTimeout(milliseconds) }) =>
  new GitLab({
    url,
    token: new Secret(token),
    concurrency: 16,
    timeout: 20_000,
    clock,
    stop: new AbortController().signal,
    notify() {},
  });

/** Secrets are equal to jest whatever they hold, so they are opened first. */
export function opened({ project, schedules }) {
  const open = (parameters) =>
    parameters && [...parameters].map(([key, { value, type }]) => [key, value.reveal(), type]);
  return {
    project,
    schedules: schedules.map((live) => ({ ...live, variables: open(live.variables), inputs: open(live.inputs) })),
  };
}
