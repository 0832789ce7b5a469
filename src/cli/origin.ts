import { spawnSync } from "node:child_process";

export interface Origin {
  url: URL;
  /** Without `.git`. An HTTP remote's path includes the server's sub-path. */
  path: string;
}

const git = (cwd: string, ...words: string[]): string =>
  spawnSync("git", words, { cwd, encoding: "utf8" }).stdout?.trim() ?? "";

/** The default branch as of the clone. */
export const readOriginHead = (cwd: string): string | undefined =>
  /^refs\/remotes\/origin\/(.+)/.exec(git(cwd, "symbolic-ref", "refs/remotes/origin/HEAD"))?.[1];

/** The Git remote `origin`. Its URL may hold a token, so it is never shown. */
export function readOrigin(cwd: string): Origin | undefined {
  const remote = git(cwd, "remote", "get-url", "origin");
  const url = URL.parse(remote.includes("://") ? remote : `ssh://${remote.replace(/:\/?/, "/")}`);
  if (!url?.hostname || !remote.includes(":")) return undefined;
  return { url, path: url.pathname.replace(/^\/+|(\.git)?\/*$/g, "") };
}

/** The project's path, if the remote is on this server. */
export function projectOn({ url, path }: Origin, server: string): string | undefined {
  const { hostname, port, pathname } = new URL(server);
  if (url.hostname.toLowerCase() !== hostname) return undefined;
  if (!url.protocol.startsWith("http")) return path;
  const prefix = pathname === "/" ? "" : `${pathname.slice(1)}/`;
  return url.port === port && path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}
