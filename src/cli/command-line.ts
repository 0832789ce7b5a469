import { formatUtc } from "../cron/time.ts";
import { shellWord } from "../output/escape.ts";
import type { Session } from "./session.ts";

/** Options by flag. `true` is a bare flag, a list repeats it, and undefined or false leaves it out. */
export type Flags = Record<string, string | number | boolean | readonly string[] | undefined>;

/** A command to paste, which finds the same file, environment, server and project as this one did. */
export function commandLine({ options }: Session, command: string, name: string, flags: Flags): string {
  const { config, env, project, url, caFile } = options;
  const words = Object.entries<Flags[string]>({ config, env, project, url, "ca-file": caFile, ...flags }).flatMap(
    ([flag, value]) => {
      if (value === undefined || typeof value === "boolean") return value ? [`--${flag}`] : [];
      return [value].flat().flatMap((item) => [`--${flag}`, String(item)]);
    },
  );
  return ["schedsync", command, name, ...words].map(shellWord).join(" ");
}

/** The backfill that fills some ticks, given oldest first. It skips whatever succeeded between them. */
export function fillCommand(
  session: Session,
  name: string,
  ticks: readonly number[],
  project = session.options.project,
): string | undefined {
  const [first, last] = [ticks[0], ticks.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  return commandLine(session, "backfill", name, { project, from: formatUtc(first), to: formatUtc(last) });
}
