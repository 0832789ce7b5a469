import type { CommonOptions } from "./program.ts";
import type { Session } from "./session.ts";
import { survey } from "./survey.ts";

export async function run(session: Session, { days }: CommonOptions & { days: number }): Promise<number> {
  const { schedules, failures } = await survey(session, days);
  session.terminal.json({ schedules: schedules.length, failures });
  return failures.length > 0 ? 1 : 0;
}
