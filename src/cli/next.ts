import { isPattern } from "../config/project-paths.ts";
import { parseCron } from "../cron/cron.ts";
import { describeCron } from "../cron/describe.ts";
import { parseInstant } from "../cron/instants.ts";
import { usesSpread } from "../cron/spread.ts";
import { ticksAfter } from "../cron/ticks.ts";
import { formatLocal, formatUtc } from "../cron/time.ts";
import { cronWarnings } from "../cron/warnings.ts";
import { UserError } from "../errors.ts";
import { printable } from "../output/escape.ts";
import { quote } from "../text/words.ts";
import type { CommonOptions } from "./program.ts";
import { inSeveralProjects, loadConfig, placements, scheduleNamed } from "./select.ts";
import type { Session } from "./session.ts";

interface Options extends CommonOptions {
  after?: string;
  count: number;
  cron?: string;
  timezone?: string;
}

interface Subject {
  name: string;
  /** Only where `H` makes the ticks differ from project to project. */
  project?: string;
  cron: string;
  timezone: string;
  paused?: boolean;
}

function fromFile(session: Session, names: readonly string[]): Subject[] {
  const config = loadConfig(session);
  const placed = Map.groupBy(placements(session, config), ({ schedule }) => schedule.name);
  const wanted = names.length > 0 ? names.map((name) => scheduleNamed(config, name)) : config.schedules;
  return wanted.flatMap(({ name, cron, timezone, active }): Subject[] => {
    const places = placed.get(name) ?? [];
    const subject = { name, cron, timezone, paused: active === false };
    if (places.length === 0 && names.length > 0)
      throw new UserError(`${quote(name)} is not in that project. Check --project.`);
    if (places.length === 0 || !usesSpread(cron)) return places.length > 0 ? [subject] : [];
    const projects = places.map(({ project }) => project ?? "");
    if (projects.some(isPattern) || (places.length > 1 && names.length > 0)) throw inSeveralProjects(name, projects);
    if (places.some(({ schedule }) => usesSpread(schedule.cron))) {
      throw new UserError(`The H in the cron of ${quote(name)} depends on the project's path. Give it with --project.`);
    }
    return places.map(({ project, schedule }) => ({ ...subject, project, cron: schedule.cron }));
  });
}

export function run(session: Session, options: Options, names: string[]): number {
  const { terminal, clock } = session;
  if (options.cron === undefined && options.timezone !== undefined)
    throw new UserError("--timezone goes with --cron. A schedule's zone is set in the file.");
  if (options.cron !== undefined && names.length > 0)
    throw new UserError("Give either names or --cron. Put quotes around the expression.");
  if (usesSpread(options.cron ?? ""))
    throw new UserError(
      "H depends on a project and a schedule's name. Put the cron in the file, and run `schedsync next NAME`.",
    );
  const subjects: Subject[] =
    options.cron === undefined
      ? fromFile(session, names)
      : [{ name: options.cron, cron: options.cron, timezone: options.timezone ?? "UTC" }];

  const rows = subjects.map((subject) => {
    const cron = parseCron(subject.cron, subject.timezone);
    const after = options.after === undefined ? clock.now() : parseInstant("--after", options.after, cron.zone);
    if (options.cron !== undefined)
      for (const warning of cronWarnings(cron, after)) terminal.info(`Warning: ${warning}`);
    return {
      ...subject,
      cron: cron.expression,
      zone: cron.zone,
      ticks: ticksAfter(cron, after).take(options.count).toArray(),
    };
  });

  if (options.format === "json") {
    terminal.json(
      rows.map(({ name, project, cron, timezone, ticks }) => ({
        name,
        project,
        cron,
        timezone,
        ticks: ticks.map(formatUtc),
      })),
    );
    return 0;
  }
  const blocks = rows.map(({ name, project, cron, timezone, zone, paused, ticks }) => {
    const title =
      options.cron === undefined
        ? `${terminal.paint("bold", name)}${project ? ` in ${printable(project)}` : ""}: `
        : "";
    const lines = ticks.map((tick) => `  ${formatLocal(tick, zone)}   ${formatUtc(tick)}`);
    return [`${title}${cron} ${timezone} (${describeCron(cron)})${paused ? ", inactive" : ""}`, ...lines].join("\n");
  });
  terminal.result(blocks.join("\n\n") || "The file declares no schedules.");
  return 0;
}
