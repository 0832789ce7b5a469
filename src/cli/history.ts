import { formatDuration, formatLocal, SECOND } from "../cron/time.ts";
import { readDurations } from "../gitlab/pipeline-details.ts";
import { runJson, subjectTitle } from "../output/backfill.ts";
import { printable } from "../output/escape.ts";
import { legend, markOf, outcomeOf } from "../output/marks.ts";
import { gapsOf, recordTicks, type TickRecord, tickStatus } from "../runs/credit.ts";
import { chooseRange, type RangeOptions } from "../runs/range.ts";
import { readRuns, unidentified } from "../runs/read.ts";
import { plural } from "../text/words.ts";
import { fillCommand } from "./command-line.ts";
import type { CommonOptions } from "./program.ts";
import type { Session } from "./session.ts";
import { openSubject } from "./subject.ts";

const LIMITS = { most: 50_000, remedy: "Narrow the range with --from and --to.", fallback: 30 };
const COLUMNS = 3;

export async function run(
  session: Session,
  options: CommonOptions & RangeOptions,
  [name = ""]: string[],
): Promise<number> {
  const { terminal } = session;
  const { gitlab, project, subject } = await openSubject(session, name);
  const now = session.clock.now();
  const { from, to, ticks } = chooseRange(subject.cron, options, LIMITS, now);
  const { runs, backfills } = await readRuns(gitlab, project, subject, from, to);
  const records = recordTicks(subject, ticks, runs, now);
  const durations = await readDurations(
    gitlab,
    project,
    records.flatMap((record) => record.run?.pipeline ?? []),
  );
  const durationOf = (record: TickRecord) => record.run && durations.get(record.run.pipeline.id);
  const fill = fillCommand(session, subject.declared.name, gapsOf(records));

  const doubtful = unidentified(subject, backfills, false);
  if (doubtful.length > 0)
    terminal.info(
      `Note: ${plural(doubtful.length, "API pipeline")} cannot be identified, and may have filled a missed tick.`,
    );

  if (options.format === "json") {
    const rows = records.map((record) => {
      const duration = durationOf(record);
      const extra = {
        backfilled: record.run?.backfill === true,
        merged: record.merged,
        duration: duration === undefined ? null : Math.round(duration / SECOND),
      };
      return { ...runJson(record.tick, tickStatus(record), record.run?.pipeline), ...extra };
    });
    terminal.json({ runs: rows, backfill_command: fill ?? null });
    return 0;
  }

  const cells = records.map((record) => {
    const duration = durationOf(record);
    const detail = duration === undefined ? outcomeOf(record) : formatDuration(duration);
    const when = formatLocal(record.tick, subject.cron.zone, { weekday: false, offset: false });
    return `${markOf(outcomeOf(record), terminal.paint)} ${when} ${detail.padEnd(7)}`;
  });
  // Down each column, as a calendar of one line a day would be read.
  const height = Math.ceil(cells.length / COLUMNS);
  const grid = [...Map.groupBy(cells, (_, index) => index % height).values()].map((row) => row.join(" ").trimEnd());
  const gaps = fill ? [printable(`To fill the gaps: ${fill}`)] : [];
  terminal.result(
    [printable(subjectTitle(subject, project)), "", ...grid, "", legend(records, terminal.paint), ...gaps].join("\n"),
  );
  return 0;
}
