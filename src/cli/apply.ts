import { UserError } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { readBranchHead } from "../gitlab/refs.ts";
import { environmentNames } from "../schedule/schedule.ts";
import { connect } from "./connect.ts";
import { converge } from "./converge.ts";
import type { PlanningOptions } from "./planning.ts";
import { loadConfig, placements, selectProjects } from "./select.ts";
import type { Session } from "./session.ts";

interface Options extends PlanningOptions {
  yes?: boolean;
  ifHead?: boolean;
}

/** Why this job must not apply, if newer commits have come since its own. */
async function superseded({ env }: Session, gitlab: GitLab, fallback: string | undefined): Promise<string | undefined> {
  const [commit, branch] = [env("CI_COMMIT_SHA"), env("CI_COMMIT_BRANCH") ?? env("CI_COMMIT_REF_NAME")];
  const project = env("CI_PROJECT_ID") ?? env("CI_PROJECT_PATH") ?? fallback;
  if (!commit || !branch || !project)
    throw new UserError(
      "--if-head needs a branch pipeline, which sets CI_COMMIT_SHA and CI_COMMIT_BRANCH. Leave it out elsewhere.",
    );
  const head = await readBranchHead(gitlab, project, branch);
  return head === commit
    ? undefined
    : `Skipped: ${commit.slice(0, 8)} is no longer the head of ${branch}. The pipeline for ${head.slice(0, 8)} applies the newer file.`;
}

export async function run(session: Session, options: Options): Promise<number> {
  const config = loadConfig(session);
  const gitlab = await connect(session);
  const selection = selectProjects(session, config);

  const skipped = options.ifHead && (await superseded(session, gitlab, selection.entries[0]));
  if (skipped) {
    session.terminal.info(skipped);
    if (options.format === "json") session.terminal.json({ skipped });
    return 0;
  }
  const unset = environmentNames(placements(session, config).map(({ schedule }) => schedule)).filter(
    (name) => !session.secret(name),
  );
  if (unset.length > 0)
    throw new UserError(
      `The file takes values from the environment that are unset or empty: ${unset.join(", ")}. Set them and apply again.`,
    );
  return converge(session, { gitlab, config, selection, options }, options.yes);
}
