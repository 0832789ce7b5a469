import { UserError } from "../errors.ts";
import { CANCELLED_HINT, statusWord } from "../output/backfill.ts";
import { printable } from "../output/escape.ts";
import { missingKept } from "../plan/diff.ts";
import { play, playAndFollow } from "../runs/play.ts";
import { readMark } from "../schedule/identity.ts";
import { PIPELINE_NAME } from "../schedule/schedule.ts";
import { quote } from "../text/words.ts";
import type { CommonOptions } from "./program.ts";
import type { Session } from "./session.ts";
import { openSubject, refuseArchived } from "./subject.ts";

export async function run(
  session: Session,
  options: CommonOptions & { wait?: boolean },
  [typed = ""]: string[],
): Promise<number> {
  const { terminal } = session;
  const { gitlab, project, subject } = await openSubject(session, typed);
  const { live, declared } = subject;
  const { name } = declared;
  refuseArchived(project);
  if (!live) throw new UserError(`${quote(name)} is not in GitLab yet. Run \`schedsync apply\` first.`);
  // GitLab plays an inactive schedule too, and without its PIPELINE_NAME one runs the project's ordinary pipeline.
  const [kept] = missingKept(declared, live);
  if (kept)
    throw new UserError(`${quote(name)} has no value for ${kept.key} yet. Set it on the schedule in GitLab first.`);
  if (
    readMark(live)?.updating ||
    (declared.variables.has(PIPELINE_NAME) && live.variables?.has(PIPELINE_NAME) === false)
  ) {
    throw new UserError(`${quote(name)} is only half-configured in GitLab. Run \`schedsync apply\` to finish it.`);
  }

  const pipeline = options.wait
    ? await playAndFollow(gitlab, project, live, terminal.info)
    : await play(gitlab, project, live);
  const outcome = pipeline
    ? `${name}: ${statusWord(pipeline.status)}  ${pipeline.webUrl}`
    : `Played ${name} in ${project.path}. GitLab starts its pipeline shortly.`;
  if (options.format !== "json") terminal.result(printable(outcome));
  else
    terminal.json({
      project: project.path,
      name,
      status: pipeline?.status ?? "played",
      pipeline_id: pipeline?.id ?? null,
      web_url: pipeline?.webUrl ?? null,
    });
  if (pipeline?.status === "canceled") terminal.info(CANCELLED_HINT);
  return !pipeline || pipeline.status === "success" ? 0 : 1;
}
