import { spawnSync } from "node:child_process";

export interface Origin {
  url: URL;
  /** Without `.git`. An HTTP remote's path includes the server's sub-path. */
  path: string;
}

/** The Git remote `origin`. Its URL may hold a token, so it is never shown. */
export function readOrigin(cwd: string): Origin | undefined {
  const remote = spawnSync("git", ["remote", "get-url", "origin"], { cwd, encoding: "utf8" }).stdout?.trim() ?? "";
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
