import { type Cron, parseCron } from "../cron/cron.ts";
import { type FileIdentity, readMark, scheduleId } from "../schedule/identity.ts";
import type { DeclaredSchedule, LiveSchedule } from "../schedule/schedule.ts";

/** A schedule whose runs are looked at. */
export interface Subject {
  declared: DeclaredSchedule & { ref: string };
  cron: Cron;
  id: string;
  /** Every id that its backfills may carry: the present one, and those from before a rename. */
  ids: ReadonlySet<string>;
  live: LiveSchedule | undefined;
  /** The live schedule and any copies of it, which run too. */
  copies: readonly LiveSchedule[];
  /** Its backfills carry no variables, so only their names identify them. */
  inputsOnly: boolean;
}

export function subjectOf(file: FileIdentity, declared: Subject["declared"], copies: readonly LiveSchedule[]): Subject {
  const [live] = copies;
  const names = [declared.name, ...declared.renamedFrom];
  return {
    declared,
    cron: parseCron(declared.cron, declared.timezone),
    id: scheduleId(file, declared.name),
    ids: new Set([
      ...names.map((name) => scheduleId(file, name)),
      ...copies.flatMap((copy) => readMark(copy)?.id ?? []),
    ]),
    live,
    copies,
    inputsOnly: file.marker === "description" && declared.variables.size === 0,
  };
}
