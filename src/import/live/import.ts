import type { GitLab } from "../../gitlab/client.ts";
import { readAccess } from "../../gitlab/projects.ts";
import type { FileIdentity } from "../../schedule/identity.ts";
import type { Project } from "../../schedule/schedule.ts";
import type { Imported } from "../draft.ts";
import { projectsOf, shareDrafts } from "../share.ts";
import { readCandidates, type Secrecy } from "./candidates.ts";
import { chooseIdentity } from "./identity.ts";
import { liveNotes } from "./notes.ts";
import { readSource } from "./read.ts";
import { selectCandidates } from "./select.ts";

async function forbiddingVariables(gitlab: GitLab, projects: readonly Project[]): Promise<string[]> {
  const paths = projects.map(async (project) => {
    const { role = 0, variablesRole = 0 } = await readAccess(gitlab, project);
    return role < variablesRole ? [project.path] : [];
  });
  return (await Promise.all(paths)).flat();
}

/** A file for which `apply` changes nothing but marks and owners. */
export async function importLive(
  gitlab: GitLab,
  path: string,
  options: Secrecy & { environment: string | undefined },
): Promise<Imported> {
  const { entry, group, projects, failures } = await readSource(gitlab, path);
  const candidates = (await Promise.all(projects.map((live) => readCandidates(gitlab, live, options)))).flat();
  const identity = chooseIdentity(candidates, { group, environment: options.environment?.normalize() });
  const { chosen, leftOut } = selectCandidates(candidates, identity);
  const drafts = chosen.map(({ draft, mark }) => ({ ...draft, markedAs: mark?.name }));

  // Projects are listed by name: a pattern would create shared schedules in projects that lack them.
  const paths = new Set(projectsOf(drafts));
  const used = projects.map(({ project }) => project).filter((project) => !group || paths.has(project.path));
  const forbidding = await forbiddingVariables(gitlab, used);
  const file: FileIdentity = forbidding.length > 0 ? { ...identity, marker: "description" } : identity;
  const entries = shareDrafts(drafts);
  const archived = used.filter((project) => project.archived).map((project) => project.path);
  const listed = paths.size > 0 ? [...paths] : [entry];

  return {
    ...file,
    target: group ? listed : used[0]?.path,
    schedules: entries,
    leftOut: [...failures.map((failure) => `Left out ${failure.path}: ${failure.error.message}`), ...leftOut],
    notes: liveNotes({ file, chosen, entries, forbidding, archived, showValues: options.showValues }),
    incomplete: failures.length > 0,
  };
}
