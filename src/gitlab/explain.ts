import { messageOf } from "../errors.ts";
import { GitLabError } from "./error.ts";

const VARIABLES_FIX =
  'Allow them in Settings > CI/CD > Variables > "Minimum role to use pipeline variables", or use `marker: description` with `inputs`.';

export const VARIABLES_FORBIDDEN = `The project does not let this user set pipeline variables. ${VARIABLES_FIX}`;

const REF_FIX = "Let the token's user push or merge to that ref, in Settings > Repository.";

/** Tried in order against `STATUS METHOD path: what GitLab said`. */
const FIXES: readonly [RegExp, string][] = [
  [/^401 .*expired/i, "GITLAB_TOKEN has expired. Rotate it or create a new one."],
  [/^401 /, "Check that GITLAB_TOKEN is a valid access token for this server."],
  [/^403 .*insufficient_scope/, "Use a token with the `api` scope (`read_api` is enough to read)."],
  [
    /^403 \w+ \S+pipeline_schedules\/\d+\/variables|permissions to set pipeline variables/,
    `The project may forbid pipeline variables. ${VARIABLES_FIX}`,
  ],
  [
    /^403 POST \S+take_ownership|^403 DELETE /,
    "Only a Maintainer can take over or delete another user's schedule. Use a Maintainer's token.",
  ],
  [
    /^403 GET \S+pipeline_schedules/,
    "Check that CI/CD is enabled in the project, and that the token's user is at least a Reporter.",
  ],
  [/^403 GET /, "Give the token's user a higher role in the project."],
  [/^403 /, `The token's user needs at least the Developer role and the right to run pipelines on the ref. ${REF_FIX}`],
  [/^404 .*(Project|Group) Not Found/, "Check the path, and that the token's user is a member."],
  [/^404 .*Schedule (Variable )?Not Found/, "Someone has just deleted it. Run the command again."],
  [
    /^404 \S+ \S+\/(branches|merge_requests)\/.*: .*Not Found/i,
    "Check that it still exists, and that the token's user may see it.",
  ],
  [/^404 /, "Check that the server's URL is GitLab's address, with its sub-path if it has one."],
  [/^405 /, "The project has moved. Use its new path."],
  [
    /Maximum number of ci pipeline schedules/,
    "Inactive schedules count too. Delete some, or ask an administrator to raise the limit.",
  ],
  [/not authorized to (create|update)|permission to run a pipeline on|permissions to create a new pipeline/, REF_FIX],
  [
    /is ambiguous|Reference not found|Commit not found/,
    "The ref is missing, or is both a branch and a tag. Create it, or write refs/heads/NAME or refs/tags/NAME.",
  ],
  [
    /would have been empty|will not run for the selected|No stages \/ jobs|workflow:? ?rules/,
    "No job's rules select this pipeline. Check them and workflow:rules with `schedsync validate`.",
  ],
  [/Missing CI config/, "Add a .gitlab-ci.yml to that ref."],
  [/^400 .*\binputs?\b/, "Check `inputs` and `date_input` against spec:inputs in the CI configuration."],
  [/^429 /, "Wait, then run the command again with a lower --concurrency."],
  [/^(5\d\d|408) /, "GitLab is having trouble. Run the command again later."],
  [/^/, "Correct that and run the command again."],
];

function flatten(value: unknown, label = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => flatten(item, label));
  if (typeof value === "string") return [`${label} ${value}`.trim()];
  const unlabelled = ["base", "message", "error", "errors", "error_description"];
  return Object.entries(value ?? {}).flatMap(([key, item]) => flatten(item, unlabelled.includes(key) ? "" : key));
}

/** `message` is a string, a map of strings or a map of lists; OAuth and Grape errors use other keys; a 429 is plain text. */
function readBody(text: string): { parts: string[]; fields: string[] } {
  try {
    const { message, error, error_description, errors } = JSON.parse(text);
    const fields = typeof message === "object" ? Object.keys(message) : [];
    return { parts: flatten([message, error, error_description, errors]), fields };
  } catch {
    return { parts: /^\s*</.test(text) ? [] : [text], fields: [] };
  }
}

/** One sentence with the cause, and one with the fix. `call` is the method and the path. */
export function statusError(call: string, status: number, body: string, hide: (text: string) => string): GitLabError {
  const { parts, fields } = readBody(body);
  const said = parts.join("; ").replace(`${status} `, "");
  const fix = FIXES.find(([pattern]) => pattern.test(`${status} ${call}: ${said}`))?.[1];
  const reason = parts
    .map(hide)
    .join("; ")
    .replace(`${status} `, "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, 400)
    .replace(/\.$/, "");
  const uncertain = status >= 500 || status === 408;
  const message = `GitLab answered ${status} to ${call}${reason ? `: ${reason}` : ""}. ${fix}`;
  return new GitLabError(message, { status, reason, fields, uncertain, transient: uncertain || status === 429 });
}

const NOT_CONNECTED = [
  "ECONNREFUSED",
  "EAI_AGAIN",
  "EHOSTUNREACH",
  "ENETUNREACH",
  "UND_ERR_CONNECT_TIMEOUT",
  "ENOTFOUND",
];

export function networkError(call: string, origin: string, error: unknown): GitLabError {
  if (Error.isError(error) && error.name === "TimeoutError") {
    const message = `${origin} did not answer ${call} in time. Check the server and the network, or raise --timeout.`;
    return new GitLabError(message, { reason: "timeout", transient: true, uncertain: true });
  }
  const cause: NodeJS.ErrnoException = Object(Error.isError(error) && error.cause ? error.cause : error);
  const code = typeof cause.code === "string" ? cause.code : messageOf(cause);
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return new GitLabError(
      `The TLS certificate of ${origin} is not trusted (${code}). Pass its CA certificate with --ca-file.`,
    );
  }
  if (NOT_CONNECTED.includes(code) || code.startsWith("ERR_SSL_WRONG") || code === "bad port") {
    return new GitLabError(
      `Cannot connect to ${origin} (${code}). Check the URL, the network and any proxy variables.`,
      { transient: true },
    );
  }
  const message = `The connection to ${origin} broke during ${call} (${code}). Check the network and any proxy, then run the command again.`;
  return new GitLabError(message, { transient: true, uncertain: true });
}
