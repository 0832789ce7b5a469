import { SECOND } from "../cron/time.ts";
import type { GitLab } from "../gitlab/client.ts";
import { failureOf, GitLabError } from "../gitlab/error.ts";
import { listPipelines, readPipeline } from "../gitlab/pipelines.ts";
import type { Pipeline } from "../schedule/pipeline.ts";
import type { Project } from "../schedule/schedule.ts";

/** Quickly at first, then less often. */
export const pollInterval = (waited: number): number => Math.min(Math.max(Math.round(waited / 4), 250), 15 * SECOND);

async function refresh(gitlab: GitLab, project: Project, watched: readonly Pipeline[]): Promise<Pipeline[]> {
  const listed = new Map<number, Pipeline>();
  for (const [source, pipelines] of Map.groupBy(watched, ({ source }) => source ?? "api")) {
    if (pipelines.length === 1) continue;
    const since = Math.min(...pipelines.map(({ createdAt }) => createdAt)) - SECOND;
    for (const pipeline of await listPipelines(gitlab, project, source, since)) listed.set(pipeline.id, pipeline);
  }
  const fresh = watched.map(
    async (old) => listed.get(old.id) ?? (await readPipeline(gitlab, project, old.id)) ?? { ...old, status: "unknown" },
  );
  return Promise.all(fresh);
}

/** Wraps a poll so that an outage gives undefined, with one notice, instead of ending the wait. */
export function createPatience(notify: (message: string) => void) {
  let down = false;
  return async <T>(poll: Promise<T>): Promise<T | undefined> => {
    try {
      const result = await poll;
      down = false;
      return result;
    } catch (error) {
      const { transient, uncertain } = failureOf(error);
      if (!(error instanceof GitLabError) || !(transient || uncertain)) throw error;
      if (!down) notify(`Still waiting, though GitLab is not answering: ${error.message.split(". ")[0]}.`);
      down = true;
      return undefined;
    }
  };
}

/** The same pipelines as they are now; one that was deleted has the status `unknown`. A list serves a hundred at once. */
export function createPoller(gitlab: GitLab, project: Project, notify: (message: string) => void) {
  const patiently = createPatience(notify);
  return async (watched: readonly Pipeline[]): Promise<readonly Pipeline[]> =>
    (await patiently(refresh(gitlab, project, watched))) ?? watched;
}
