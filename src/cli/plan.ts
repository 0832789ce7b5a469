import type { Config } from "../config/config.ts";
import { UserError } from "../errors.ts";
import { type MergeRequest, upsertComment } from "../gitlab/notes.ts";
import { planJson, planMarkdown } from "../output/plan-formats.ts";
import { failsPlan, hasErrors } from "../plan/plan.ts";
import { scheduleId } from "../schedule/identity.ts";
import { connect } from "./connect.ts";
import { makePlan, type PlanningOptions, reportIssues, textWithout } from "./planning.ts";
import { loadConfig, selectProjects } from "./select.ts";
import type { Session } from "./session.ts";

interface Options extends PlanningOptions {
  detailedExitcode?: boolean;
  comment?: boolean;
}

function mergeRequestOf({ env }: Session): MergeRequest {
  const iid = Number(env("CI_MERGE_REQUEST_IID"));
  const project =
    env("CI_MERGE_REQUEST_PROJECT_ID") ??
    env("CI_MERGE_REQUEST_PROJECT_PATH") ??
    env("CI_PROJECT_ID") ??
    env("CI_PROJECT_PATH");
  if (project && Number.isInteger(iid)) return { project, iid };
  throw new UserError(
    "--comment needs a merge request pipeline, which sets CI_MERGE_REQUEST_IID and CI_MERGE_REQUEST_PROJECT_ID. Leave it out elsewhere.",
  );
}

/** One comment for each scope, environment and `--project`, so that several jobs do not overwrite each other. */
function commentMarker(config: Config, project: string | undefined): string {
  const key = encodeURIComponent([scheduleId(config, "plan"), project ?? []].flat().join(" ")).replaceAll("-", "%2D");
  return `<!-- schedsync ${key} -->`;
}

export async function run(session: Session, options: Options): Promise<number> {
  const { terminal } = session;
  const config = loadConfig(session);
  const mergeRequest = options.comment ? mergeRequestOf(session) : undefined;
  const gitlab = await connect(session);
  const planned = await makePlan(session, {
    gitlab,
    config,
    selection: selectProjects(session, config),
    options,
    asWriter: false,
  });
  const { plan, view, caller } = planned;

  if (options.format === "json") terminal.json(planJson(plan, view));
  else terminal.result(options.format === "markdown" ? planMarkdown(plan, view) : textWithout(planned, failsPlan));
  reportIssues(session, plan, options.format === "json" ? () => true : failsPlan);

  if (mergeRequest) {
    // A comment has more readers than the job's log, so it never shows GitLab's values.
    const text = terminal.redact(planMarkdown(plan, { ...view, showValues: false }));
    await upsertComment(gitlab, mergeRequest, caller, commentMarker(config, options.project), text);
  }
  if (plan.some(hasErrors)) return 1;
  return options.detailedExitcode && plan.some(({ changes }) => changes.length > 0) ? 2 : 0;
}
