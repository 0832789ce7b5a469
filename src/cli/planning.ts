import type { Config } from "../config/config.ts";
import { scheduleWarnings } from "../config/warnings.ts";
import type { GitLab } from "../gitlab/client.ts";
import { findingLines } from "../output/findings.ts";
import { planText, type TextOptions } from "../output/plan-text.ts";
import type { Issue, Plan, PlanContext } from "../plan/plan.ts";
import { environmentNames, type User } from "../schedule/schedule.ts";
import { buildPlan } from "../sync/build-plan.ts";
import { readTargets, type Selection } from "../sync/targets.ts";
import { listSome } from "../text/words.ts";
import { ciSource } from "./ci-source.ts";
import type { CommonOptions } from "./program.ts";
import type { Session } from "./session.ts";

/* What `plan`, `apply` and `destroy` share. */

export interface PlanningOptions extends CommonOptions {
  showValues?: boolean;
  adopt?: boolean;
  allowMassDelete?: boolean;
}

export interface Planned {
  plan: Plan;
  caller: User;
  view: TextOptions;
}

export function planContext(
  session: Session,
  config: Config,
  caller: User,
  options: Partial<PlanningOptions> = {},
): PlanContext {
  return {
    file: config,
    caller,
    secret: session.secret,
    adopt: options.adopt === true,
    allowMassDelete: options.allowMassDelete === true,
  };
}

export interface PlanRequest {
  gitlab: GitLab;
  config: Config;
  selection: Selection;
  options: PlanningOptions;
  /** Whether this token is the one that will write. */
  asWriter: boolean;
}

export async function makePlan(
  session: Session,
  { gitlab, config, selection, options, asWriter }: PlanRequest,
): Promise<Planned> {
  const { terminal, clock } = session;
  const read = await readTargets(gitlab, config, selection);
  const { caller } = read;
  const now = clock.now();
  findingLines(
    scheduleWarnings(
      read.targets.flatMap(({ declared }) => declared),
      now,
    ),
  ).forEach(terminal.info);
  const plan = await buildPlan(gitlab, read, planContext(session, config, caller, options), {
    asWriter,
    ci: ciSource(session, config, gitlab),
  });
  const secrets = environmentNames(config.schedules).flatMap((name) => session.secret(name) ?? []);
  const view = {
    showValues: options.showValues === true,
    actor: config.runAs ?? caller.username,
    secrets,
    now,
    paint: terminal.paint,
  };
  return { plan, caller, view };
}

/** The plan as text, where `refuses` picks the issues that go to stderr instead. */
export function textWithout({ plan, view }: Planned, refuses: (issue: Issue) => boolean): string {
  const refused: Issue = { level: "error", message: "nothing here can be applied until the problems below are fixed." };
  const shown = plan.map((project) =>
    project.issues.some(refuses)
      ? { ...project, issues: [...project.issues.filter((issue) => !refuses(issue)), refused] }
      : project,
  );
  return planText(shown, view);
}

/** Each message once, with the projects that it is about. */
export function reportIssues({ terminal }: Session, plan: Plan, wanted: (issue: Issue) => boolean): void {
  const found = plan.flatMap(({ path, issues }) => issues.filter(wanted).map(({ message }) => ({ path, message })));
  for (const [message, places] of Map.groupBy(found, (issue) => issue.message)) {
    terminal.info(
      `${listSome(
        places.map(({ path }) => path),
        5,
      )}: ${message}`,
    );
  }
}
