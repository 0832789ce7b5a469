import { connect } from "./connect.ts";
import { converge } from "./converge.ts";
import type { CommonOptions } from "./program.ts";
import { loadConfig, selectProjects } from "./select.ts";
import type { Session } from "./session.ts";

export async function run(session: Session, options: CommonOptions & { yes?: boolean }): Promise<number> {
  // Not a list, so that --project may name a project that has left the file. Deleting needs no particular owner.
  const config = { ...loadConfig(session), schedules: [], listsProjects: false, runAs: undefined };
  const gitlab = await connect(session);
  const selection = selectProjects(session, config);
  return converge(session, { gitlab, config, selection, options: { ...options, allowMassDelete: true } }, options.yes);
}
