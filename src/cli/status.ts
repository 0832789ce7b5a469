import { statusJson, statusPrometheus, statusText } from "../output/status.ts";
import type { CommonOptions } from "./program.ts";
import type { Session } from "./session.ts";
import { survey } from "./survey.ts";

export async function run(session: Session, { format, check }: CommonOptions & { check?: boolean }): Promise<number> {
  const { terminal } = session;
  const { schedules, notes, failures } = await survey(session);
  if (format === "json") terminal.json(statusJson(schedules, notes, failures));
  else if (format === "prometheus") terminal.result(statusPrometheus(schedules));
  else if (schedules.length > 0 || failures.length === 0) terminal.result(statusText(schedules, notes, terminal.paint));
  if (failures.length > 0) return 1;
  return check && schedules.some(({ problems }) => problems.length > 0) ? 2 : 0;
}
