import {
  Branches,
  Groups,
  Lint,
  MergeRequestNotes,
  Metadata,
  PersonalAccessTokens,
  Pipelines,
  PipelineSchedules,
  PipelineScheduleVariables,
  Projects,
  ProtectedBranches,
  ProtectedTags,
  Tags,
  Users,
} from "@gitbeaker/rest";
import type { Request, Transport } from "./transport.ts";

type Requester = Projects["requester"];

/** POSTs that do no harm if GitLab gets them twice. The others create something. */
const REPEATABLE_POST = /\/(variables|take_ownership)$/;
/** GitLab builds a pipeline while the request waits, which can take a minute. */
const SLOW_POST = /\/pipeline$/;

/** Only the top level: below it are users' own names, such as those of inputs. */
const snakeCased = (options: object) =>
  Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]): [string, unknown] => [key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`), value]);

/** gitbeaker's own requester resends POSTs, follows redirects with the token, and rewrites the keys of inputs. */
function createRequester(transport: Transport, base: string): Requester {
  const verb =
    (method: Request["method"]) =>
    (endpoint: string, { body, searchParams }: { body?: object; searchParams?: object } = {}) => {
      const fields = snakeCased(body ?? {});
      return transport.send({
        method,
        path: base + endpoint,
        query: new URLSearchParams(snakeCased(searchParams ?? {}).map(([key, value]) => [key, String(value)])),
        body: fields.length > 0 ? Object.fromEntries(fields) : undefined,
        repeatable: method !== "POST" || REPEATABLE_POST.test(endpoint),
        patience: method === "POST" && SLOW_POST.test(endpoint) ? 4 : 1,
      });
    };
  return {
    get: verb("GET"),
    post: verb("POST"),
    put: verb("PUT"),
    patch: verb("PATCH"),
    delete: verb("DELETE"),
  } as Requester;
}

export function createRest(transport: Transport, host: string) {
  // Some resources keep the start of their paths in their own URL.
  const requesterFn = ({ url }: { url: string }) =>
    createRequester(transport, `${url.slice(host.length + 1)}/`.replace(/\/+$/, "/"));
  const options = { host, requesterFn };
  return {
    branches: new Branches(options),
    groups: new Groups(options),
    lint: new Lint(options),
    metadata: new Metadata(options),
    notes: new MergeRequestNotes(options),
    pipelines: new Pipelines(options),
    projects: new Projects(options),
    protectedBranches: new ProtectedBranches(options),
    protectedTags: new ProtectedTags(options),
    schedules: new PipelineSchedules(options),
    scheduleVariables: new PipelineScheduleVariables(options),
    tags: new Tags(options),
    tokens: new PersonalAccessTokens(options),
    users: new Users(options),
  };
}

export type Rest = ReturnType<typeof createRest>;
