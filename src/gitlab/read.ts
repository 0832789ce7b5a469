import { UserError } from "../errors.ts";
import type { LiveProject, User } from "../schedule/schedule.ts";
import { readCaller } from "./account.ts";
import type { GitLab } from "./client.ts";
import { PROJECTS_PER_REQUEST, readInBulk } from "./read-bulk.ts";
import { readByRest } from "./read-rest.ts";

export interface LiveState {
  /** The token's user. */
  caller: User;
  /** By the path as it was asked for. A project that cannot be read does not stop the others. */
  projects: Map<string, LiveProject | UserError>;
}

/** Reads through GraphQL, and through REST whatever that did not give in full. */
export async function readLive(gitlab: GitLab, paths: readonly string[]): Promise<LiveState> {
  const named = paths.filter((path) => path.includes("/"));
  const batches = Map.groupBy(named, (_, index) => Math.floor(index / PROJECTS_PER_REQUEST));
  const answers = await Promise.all(batches.values().map((batch) => readInBulk(gitlab, batch)));
  const bulk = new Map(
    answers.flatMap(({ projects }) => projects.map((live) => [live.project.path.toLowerCase(), live])),
  );

  // First, so that a bad token or server is one error and not one for each project.
  const { id, username } = answers.find(({ caller }) => caller)?.caller ?? (await readCaller(gitlab));
  const read = paths.map(async (path): Promise<[string, LiveProject | UserError]> => {
    try {
      return [path, bulk.get(path.toLowerCase()) ?? (await readByRest(gitlab, path))];
    } catch (error) {
      if (error instanceof UserError) return [path, error];
      throw error;
    }
  });
  return { caller: { id, username }, projects: new Map(await Promise.all(read)) };
}
