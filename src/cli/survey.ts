import type { Config } from "../config/config.ts";
import { DAY } from "../cron/time.ts";
import { UserError } from "../errors.ts";
import { readToken } from "../gitlab/account.ts";
import type { GitLab } from "../gitlab/client.ts";
import { type Health, type SurveyOptions, surveyProject } from "../health/survey.ts";
import { ID_VARIABLE } from "../schedule/identity.ts";
import { readTargets } from "../sync/targets.ts";
import { fillCommand } from "./command-line.ts";
import { connect } from "./connect.ts";
import { planContext } from "./planning.ts";
import { loadConfig, selectProjects } from "./select.ts";
import type { Session } from "./session.ts";

export interface Survey extends Pick<SurveyOptions, "now" | "fill"> {
  gitlab: GitLab;
  config: Config;
  schedules: Health[];
  /** About the token, not about a schedule. */
  notes: string[];
  /** The projects that could not be read, each as "path: why". They are already on stderr. */
  failures: string[];
}

const EXPIRY_NOTICE = 14 * DAY;

/** What `status` and `report` share: the health of every selected schedule, with `days` of history if given. */
export async function survey(session: Session, days?: number): Promise<Survey> {
  const config = loadConfig(session);
  const gitlab = await connect(session);
  const [{ caller, targets, failures: unread }, token] = await Promise.all([
    readTargets(gitlab, config, selectProjects(session, config)),
    readToken(gitlab),
  ]);
  const now = session.clock.now();
  const context = planContext(session, config, caller);
  const fill: SurveyOptions["fill"] = ({ path }, name, ticks) =>
    fillCommand(session, name, ticks, targets.length > 1 ? path : undefined);

  const own = { pipeline: Number(session.env("CI_PIPELINE_ID")), schedule: session.env(ID_VARIABLE) };

  const failures = unread.map(({ path, error }) => `${path}: ${error.message}`);
  const surveyed = targets.map((target) =>
    surveyProject(gitlab, target, context, {
      now,
      own,
      fill,
      since: days === undefined ? undefined : now - days * DAY,
    }).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      failures.push(`${target.project.path}: ${error.message}`);
      return [];
    }),
  );
  const schedules = (await Promise.all(surveyed)).flat();
  failures.forEach(session.terminal.info);

  const expiring = token?.expiresOn !== undefined && Date.parse(token.expiresOn) - now <= EXPIRY_NOTICE;
  const notes = expiring
    ? [`The token expires on ${token.expiresOn}. Rotate it: that keeps its user, and so the schedules' owner.`]
    : [];
  return { gitlab, config, now, fill, schedules, notes, failures };
}
