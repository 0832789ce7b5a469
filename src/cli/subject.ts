import { type Config, picks } from "../config/config.ts";
import { mayOverlap } from "../config/project-paths.ts";
import { UserError } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { driftOf } from "../plan/drift.ts";
import type { Subject } from "../runs/subject.ts";
import type { Project } from "../schedule/schedule.ts";
import { pairUp } from "../sync/pairs.ts";
import { readTargets } from "../sync/targets.ts";
import { quote } from "../text/words.ts";
import { connect } from "./connect.ts";
import { planContext } from "./planning.ts";
import { inSeveralProjects, loadConfig, scheduleNamed, selectProjects } from "./select.ts";
import type { Session } from "./session.ts";

export interface Opened {
  gitlab: GitLab;
  config: Config;
  project: Project;
  subject: Subject;
}

export function refuseArchived({ archived, path }: Project): void {
  if (archived) throw new UserError(`${path} is archived, so it runs no pipelines. Unarchive it first.`);
}

/** The one schedule that `backfill`, `history` and `run` are about, with its live counterpart. */
export async function openSubject(session: Session, typed: string): Promise<Opened> {
  const config = loadConfig(session);
  const schedule = scheduleNamed(config, typed);
  const { name } = schedule;
  const gitlab = await connect(session);
  const entries = selectProjects(session, config).entries.filter((entry) => picks(schedule, entry, mayOverlap));
  const { caller, targets, failures } = await readTargets(gitlab, config, { entries, partial: true });

  const holders = targets.filter(({ declared }) => declared.some((other) => other.name === name));
  const paths = [...holders.map(({ project }) => project.path), ...failures.map(({ path }) => path)];
  if (paths.length > 1) throw inSeveralProjects(name, paths);
  const [target] = holders;
  const pair =
    target &&
    pairUp(target, planContext(session, config, caller)).pairs.find(({ subject }) => subject.declared.name === name);
  if (!pair)
    throw (
      failures[0]?.error ??
      new UserError(`${quote(name)} is not in that project. Check --project, and the schedule's \`projects\`.`)
    );
  // Without knowing which live schedule it is, its runs would look missing.
  if (pair.refusal) throw new UserError(`${pair.refusal} Then apply, and run this again.`);

  const { subject, update } = pair;
  if (update)
    session.terminal.info(
      `Note: the live schedule differs from the file in: ${driftOf(update).join(", ")}. \`schedsync plan\` shows how.`,
    );
  return { gitlab, config, project: target.project, subject };
}
