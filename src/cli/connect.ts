import { SECOND } from "../cron/time.ts";
import { UserError } from "../errors.ts";
import { GitLab } from "../gitlab/client.ts";
import { Secret } from "../schedule/secret.ts";
import { readTextFile } from "../text/file.ts";
import type { Environment } from "./environment.ts";
import type { Session } from "./session.ts";

const PROXY_VARIABLES = ["https_proxy", "http_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]);

function readToken(env: Environment): Secret {
  const token = env("GITLAB_TOKEN")?.trim();
  const create =
    "Create a project, group or personal access token with the `api` scope and the Maintainer role, and put it in GITLAB_TOKEN.";
  if (env("CI_JOB_TOKEN") && (!token || token === env("CI_JOB_TOKEN"))) {
    throw new UserError(
      `GitLab refuses job tokens (CI_JOB_TOKEN) for schedules. ${create} If it is there already, a protected variable reaches protected branches only.`,
    );
  }
  if (!token) throw new UserError(`GITLAB_TOKEN is not set. ${create}`);
  if (token.startsWith("$"))
    throw new UserError(
      "GITLAB_TOKEN holds the name of a variable that this job was not given. Check that it exists, and its protection and environment scope.",
    );
  if (!/^[!-~]+$/.test(token))
    throw new UserError(
      "GITLAB_TOKEN holds a space, a line break or another character that no token has. Copy it again.",
    );
  return new Secret(token);
}

async function useProxy(env: Environment): Promise<void> {
  const variables = Object.fromEntries(
    PROXY_VARIABLES.map((name) => [
      name,
      /^no/i.test(name) ? env(name) : env(name)?.replace(/^(?!\w+:\/\/)/, "http://"),
    ]),
  );
  if (!Object.values(variables).some(Boolean)) return;
  const { setGlobalProxyFromEnv } = await import("node:http");
  try {
    setGlobalProxyFromEnv(variables);
  } catch {
    // Node's own message is the value, which may hold a password.
    throw new UserError("HTTPS_PROXY or HTTP_PROXY is not a URL. Write it as http://host:port.");
  }
}

async function trust(caFile: string | undefined): Promise<void> {
  if (caFile === undefined) return;
  const pem = readTextFile(caFile).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  const tls = await import("node:tls");
  try {
    if (!pem) throw new RangeError("no certificate");
    tls.setDefaultCACertificates([...tls.getCACertificates("default"), ...pem]);
  } catch {
    throw new UserError(
      `${caFile} holds no valid certificate. Give a PEM file, which starts with -----BEGIN CERTIFICATE-----.`,
    );
  }
}

export async function connect(session: Session): Promise<GitLab> {
  const { env, options, terminal, clock, stop } = session;
  const token = readToken(env);
  terminal.hide(token);
  const url = session.server();
  if (url === undefined)
    throw new UserError("No GitLab server is set. Set GITLAB_URL or pass --url, such as https://gitlab.com.");
  await useProxy(env);
  await trust(options.caFile ?? env("CI_SERVER_TLS_CA_FILE"));
  const trace = options.verbose ? terminal.info : undefined;
  return new GitLab({
    url,
    token,
    clock,
    stop,
    trace,
    notify: terminal.info,
    concurrency: options.concurrency,
    timeout: options.timeout * SECOND,
  });
}
