import { UserError } from "../errors.ts";
import { loadCheckoutConfig } from "../jobs/load.ts";
import { declaredPipeline } from "../jobs/pipeline.ts";
import { selectJobs } from "../jobs/select.ts";
import { graphJson, graphMermaid, graphTree } from "../output/graph.ts";
import { checkoutOf, checkoutRoot, ciPath, isLocalProject, localDefaultBranch, localProject } from "./checkout.ts";
import type { CommonOptions } from "./program.ts";
import { loadConfig, placements, scheduleNamed } from "./select.ts";
import type { Session } from "./session.ts";

export function run(session: Session, { format }: CommonOptions, [typed = ""]: string[]): number {
  const { terminal } = session;
  const config = loadConfig(session);
  const schedule = scheduleNamed(config, typed);
  const { name } = schedule;
  const ci = loadCheckoutConfig(checkoutRoot(session), ciPath(session));
  if (!ci)
    throw new UserError(
      `There is no ${ciPath(session)} in this repository. Add one, or set CI_CONFIG_PATH to its path.`,
    );

  const places = placements(session, { ...config, schedules: [schedule] });
  if (!places.some(({ project }) => project === undefined || isLocalProject(session, config, project))) {
    terminal.info(
      `Note: this is by the checkout's ${ciPath(session)}, which may not be the one in the schedule's project.`,
    );
  }
  const checkout = checkoutOf(config, localProject(session, config), localDefaultBranch(session));
  const selection = selectJobs(ci, declaredPipeline(schedule, checkout));
  if (format === "json") terminal.json(graphJson(name, selection));
  else terminal.result((format === "mermaid" ? graphMermaid : graphTree)(name, selection).trimEnd());
  return 0;
}
