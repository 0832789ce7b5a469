import { inputsRefusal, readCaller, readToken } from "../gitlab/account.ts";
import type { GitLab } from "../gitlab/client.ts";
import { VARIABLES_FORBIDDEN } from "../gitlab/explain.ts";
import { readAccess, ROLES } from "../gitlab/projects.ts";
import { findRefs, readGrants, type Ref } from "../gitlab/refs.ts";
import type { Change, Issue } from "../plan/plan.ts";
import { shortRef } from "../schedule/ref.ts";
import type { Project } from "../schedule/schedule.ts";
import { listSome, quote } from "../text/words.ts";

/** Running a pipeline on a protected ref takes the right to push or merge to it. What cannot be seen is let through. */
async function mayRunOn(gitlab: GitLab, project: Project, ref: Ref, role: number | undefined): Promise<boolean> {
  if (!ref.guarded) return true;
  const [caller, grants] = await Promise.all([readCaller(gitlab), readGrants(gitlab, project, ref)]);
  if (role === undefined || caller.admin) return true;
  if (!grants) return role >= ROLES.maintainer;
  return grants.some((grant) => grant.toGroup || grant.userId === caller.id || (grant.role ?? Infinity) <= role);
}

function refProblem(ref: string, found: readonly Ref[], names: string): string | undefined {
  if (found.length === 0)
    return `The ref ${quote(shortRef(ref))} of ${names} does not exist. Push it first, or change \`ref\`.`;
  if (found.length === 1) return undefined;
  return `The ref ${quote(ref)} of ${names} is both a branch and a tag. Write refs/heads/${ref} or refs/tags/${ref}.`;
}

/**
 * Asks GitLab whatever would make a project's changes fail. Only with `asWriter` is the token itself judged: one that
 * plans is often not the one that applies.
 */
export async function preflight(
  gitlab: GitLab,
  project: Project,
  changes: readonly Change[],
  asWriter: boolean,
): Promise<Issue[]> {
  const writes = changes.filter((change) => change.action !== "delete");
  const writesVariables = writes.some(({ parameters }) => parameters.some(({ group }) => group === "variables"));
  // Editing a schedule takes rights on the ref that it leaves too, though that one need not exist.
  const wanted = Map.groupBy(writes, ({ target }) => target.ref);
  const left = asWriter
    ? writes.flatMap((change) => (change.action === "update" && change.fields.includes("ref") ? change.live.ref : []))
    : [];

  const [access, token, oldServer, refs] = await Promise.all([
    readAccess(gitlab, project),
    asWriter ? readToken(gitlab) : undefined,
    writes.some(({ declared }) => declared.inputs.size > 0) ? inputsRefusal(gitlab) : undefined,
    Promise.all(
      [...new Set([...wanted.keys(), ...left])].map(async (ref) => ({
        ref,
        found: await findRefs(gitlab, project, ref),
      })),
    ),
  ]);
  const { role, variablesRole = 0 } = access;
  const errors = [oldServer, writesVariables && variablesRole === ROLES.no_one_allowed && VARIABLES_FORBIDDEN];
  for (const { ref, found } of refs) {
    const users = wanted.get(ref);
    if (users && found)
      errors.push(
        refProblem(
          ref,
          found,
          listSome(
            users.map(({ name }) => quote(name)),
            3,
          ),
        ),
      );
  }

  if (asWriter) {
    const lacks = async (needed: number) => role !== undefined && role < needed && !(await readCaller(gitlab)).admin;
    if (token?.access === "read")
      errors.push("GITLAB_TOKEN is read-only (`read_api`). Applying needs a token with the `api` scope.");
    if (await lacks(ROLES.developer))
      errors.push("The token's user is below Developer here and cannot change schedules. Use a Maintainer's token.");
    if (writesVariables && (await lacks(variablesRole))) errors.push(VARIABLES_FORBIDDEN);
    for (const ref of refs.flatMap(({ found }) => found ?? [])) {
      if (await mayRunOn(gitlab, project, ref, role)) continue;
      const right = ref.kind === "branch" ? "push or merge to" : "create";
      errors.push(
        `The token's user may not run pipelines on the protected ${ref.kind} ${quote(ref.name)}. Allow it to ${right} that ${ref.kind} in Settings > Repository.`,
      );
    }
  }
  return [...new Set(errors)].flatMap((message) => (message ? { level: "error", message } : []));
}
