import { MINUTE } from "../cron/time.ts";
import { UserError } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { failureOf, GitLabError } from "../gitlab/error.ts";
import { listRecentScheduledPipelines } from "../gitlab/pipelines.ts";
import { scheduleWriter } from "../gitlab/schedule-writes.ts";
import { isInProgress, type Pipeline } from "../schedule/pipeline.ts";
import type { LiveSchedule, Project } from "../schedule/schedule.ts";
import { createPatience, createPoller, pollInterval } from "./follow.ts";

const APPEARS_WITHIN = 2 * MINUTE;

/** Sent once. GitLab's answer says only that the play was queued. */
export async function play(gitlab: GitLab, project: Project, { id }: LiveSchedule): Promise<void> {
  await scheduleWriter(gitlab, project, id)
    .play()
    .catch((error: unknown) => {
      if (!failureOf(error).uncertain) throw error;
      throw new GitLabError(
        "GitLab did not confirm the play, and may have started the pipeline all the same. Look at the project's pipelines before playing again.",
        failureOf(error),
      );
    });
}

/** Plays a schedule, finds the pipeline that appears, and follows it until it ends or needs a person. */
export async function playAndFollow(
  gitlab: GitLab,
  project: Project,
  live: LiveSchedule,
  notify: (message: string) => void,
): Promise<Pipeline> {
  const { clock } = gitlab;
  const recent = () => listRecentScheduledPipelines(gitlab, project, live.id);
  const newest = Math.max(0, ...(await recent()).map(({ id }) => id));
  await play(gitlab, project, live).catch((error: unknown) => {
    if (!failureOf(error).uncertain) throw error;
    notify("GitLab did not confirm the play. Looking for its pipeline instead of playing again.");
  });

  const began = clock.now();
  const pause = () => clock.sleep(pollInterval(clock.now() - began));
  const patiently = createPatience(notify);
  let pipeline: Pipeline | undefined;
  while (!pipeline) {
    await pause();
    const listed = await patiently(recent());
    pipeline = listed?.findLast(({ id }) => id > newest);
    if (listed && !pipeline && clock.now() - began > APPEARS_WITHIN) {
      throw new UserError(
        "No pipeline appeared within two minutes. GitLab makes none when no job's rules select it; check with `schedsync validate`.",
      );
    }
  }

  notify(`Following ${pipeline.webUrl}`);
  const poll = createPoller(gitlab, project, notify);
  while (isInProgress(pipeline)) {
    await pause();
    pipeline = (await poll([pipeline]))[0] ?? pipeline;
  }
  return pipeline;
}
