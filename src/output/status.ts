import Table from "cli-table3";
import { describeCron } from "../cron/describe.ts";
import { formatDuration, formatLocal, formatUtc, SECOND } from "../cron/time.ts";
import { type Health, RECENT_TICKS } from "../health/survey.ts";
import { tickStatus } from "../runs/credit.ts";
import { plural } from "../text/words.ts";
import { runJson } from "./backfill.ts";
import { printable } from "./escape.ts";
import { legend, markOf, outcomeOf } from "./marks.ts";
import type { Paint } from "./terminal.ts";

const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle";
const PLAIN_TABLE = {
  chars: Object.fromEntries(BORDERS.split(" ").map((part) => [part, ""])),
  style: { head: [], border: [], "padding-left": 2, "padding-right": 0 },
};
/** The table's layout takes time that grows with the square of its rows. */
const ROWS_PER_TABLE = 100;

const lastDuration = ({ lastRun, durations }: Health) => lastRun && durations.get(lastRun.pipeline.id);
const nextStart = ({ live }: Health) => (live?.active ? live.nextRunAt : undefined);

/** Ticks with no run are left out if the schedule is paused, or did not exist yet. */
const recentRecords = ({ records, live }: Health) =>
  records
    .filter(({ tick, run, merged }) => run || (!merged && live?.active && tick >= live.createdAt))
    .slice(-RECENT_TICKS);

function row(health: Health, paint: Paint): string[] {
  const { name, subject, live, problems } = health;
  const [duration, next] = [lastDuration(health), nextStart(health)];
  const idle = live ? (live.active ? "none" : "paused") : "not applied";
  return [
    problems.length > 0 ? paint("red", `! ${printable(name)}`) : `  ${name}`,
    subject ? `${describeCron(subject.declared.cron)} (${subject.declared.timezone})` : "not declared",
    live?.owner ? printable(`@${live.owner.username}`) : "-",
    recentRecords(health)
      .map((record) => markOf(outcomeOf(record), paint))
      .join("") || "-",
    duration === undefined ? "-" : formatDuration(duration),
    next === undefined ? idle : formatLocal(next, subject?.cron.zone ?? "UTC", { offset: false }),
  ];
}

function table(schedules: readonly Health[], paint: Paint): string {
  const rows = new Table({ ...PLAIN_TABLE, head: ["  Schedule", "When", "Owner", "Last runs", "Took", "Next start"] });
  rows.push(...schedules.map((health) => row(health, paint)));
  return rows.toString().replace(/ +$/gm, "");
}

export function statusText(schedules: readonly Health[], notes: readonly string[], paint: Paint): string {
  const projects = Map.groupBy(schedules, ({ project }) => project.path);
  const tables = [...projects].flatMap(([path, all]) => [
    paint("bold", printable(path)),
    ...Map.groupBy(all, (_, index) => Math.floor(index / ROWS_PER_TABLE))
      .values()
      .map((part) => table(part, paint)),
    "",
  ]);
  const label = ({ project, name }: Health) => (projects.size > 1 ? `${project.path}: ${name}` : name);
  const problems = schedules.flatMap((health) =>
    health.problems.map(({ message }) => `${paint("red", "!")} ${printable(`${label(health)}: ${message}`)}`),
  );
  const remarks = [...notes, ...schedules.flatMap((health) => health.notes.map((note) => `${label(health)}: ${note}`))];
  const marks = legend(schedules.flatMap(recentRecords), paint);
  return [
    ...tables,
    ...(marks ? [marks, ""] : []),
    ...problems,
    ...remarks.map((remark) => printable(`Note: ${remark}`)),
    `${plural(schedules.length, "schedule")}, ${problems.length === 0 ? "no problems" : plural(problems.length, "problem")}.`,
  ].join("\n");
}

const utcOrNull = (instant: number | undefined) => (instant === undefined ? null : formatUtc(instant));

export function statusJson(schedules: readonly Health[], notes: readonly string[], errors: readonly string[]) {
  const rows = schedules.map((health) => {
    const duration = lastDuration(health);
    return {
      project: health.project.path,
      name: health.name,
      problems: health.problems,
      notes: health.notes,
      active: health.live?.active ?? null,
      owner: health.live?.owner?.username ?? null,
      next_start: utcOrNull(nextStart(health)),
      last_success: utcOrNull(health.lastSuccess?.pipeline.updatedAt),
      last_duration: duration === undefined ? null : Math.round(duration / SECOND),
      runs: recentRecords(health).map((record) => runJson(record.tick, tickStatus(record), record.run?.pipeline)),
    };
  });
  return { schedules: rows, notes, errors };
}

const METRICS: [name: string, help: string, value: (health: Health) => number | undefined][] = [
  [
    "last_success_timestamp_seconds",
    "When the newest successful run ended; 0 if none was found.",
    ({ lastSuccess }) => Math.floor((lastSuccess?.pipeline.updatedAt ?? 0) / SECOND),
  ],
  [
    "last_duration_seconds",
    "How long the newest finished run took.",
    (health) => (health.lastRun ? (lastDuration(health) ?? 0) / SECOND : undefined),
  ],
  ["problems", "How many problems `schedsync status` finds.", ({ problems }) => problems.length],
];

export function statusPrometheus(schedules: readonly Health[]): string {
  const label = (text: string) => `"${printable(text).replace(/[\\"]/g, "\\$&")}"`;
  return METRICS.flatMap(([name, help, valueOf]) => [
    `# HELP schedsync_${name} ${help}`,
    `# TYPE schedsync_${name} gauge`,
    ...schedules.flatMap((health) => {
      const value = valueOf(health);
      return value === undefined
        ? []
        : `schedsync_${name}{project=${label(health.project.path)},schedule=${label(health.name)}} ${value}`;
    }),
  ]).join("\n");
}
