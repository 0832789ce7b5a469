import type { Decision } from "../backfill/choose.ts";
import { clockChanges, describeClockChange } from "../cron/clock-changes.ts";
import { describeCron } from "../cron/describe.ts";
import { formatLocal, formatUtc } from "../cron/time.ts";
import type { TickRange } from "../runs/range.ts";
import { readBackfillName } from "../runs/run.ts";
import type { Subject } from "../runs/subject.ts";
import { isInProgress, type Pipeline } from "../schedule/pipeline.ts";
import { shortRef } from "../schedule/ref.ts";
import type { Project } from "../schedule/schedule.ts";
import { formatCount, plural } from "../text/words.ts";

/* Lines of plain text; the caller makes them printable. */

const PREVIEW_ROWS = 40;
const PREVIEW_EDGE = 10;
const MAX_LISTED = 50;

export const CANCELLED_HINT =
  "A push to the ref cancels older pipelines. To prevent that, set `workflow:auto_cancel:on_new_commit: none` for scheduled pipelines in the CI configuration.";

export const statusWord = (status: string): string =>
  status === "manual" ? "blocked on a manual job (not waited for)" : status;

export function subjectTitle({ declared: { name, cron, timezone, ref } }: Subject, { path }: Project): string {
  return `${name} in ${path} on ${shortRef(ref)}: ${cron} ${timezone} (${describeCron(cron)})`;
}

export function runJson(tick: number, status: string, pipeline: Pipeline | undefined) {
  return { tick: formatUtc(tick), status, pipeline_id: pipeline?.id ?? null, web_url: pipeline?.webUrl ?? null };
}

/** A tick that is still to be started has no pipeline of its own, whatever ran for it before. */
export const backfillJson = (states: readonly Decision[]) => ({
  runs: states.map(({ tick, status, pipeline, action, reason }) => ({
    ...runJson(tick, status, status === "planned" ? undefined : pipeline),
    action,
    reason,
  })),
});

function counted<T>(items: readonly T[], label: (item: T) => string): string[] {
  return [...Map.groupBy(items, label)].map(([text, group]) => `${formatCount(group.length)} ${text}`);
}

export function previewLines(
  subject: Subject,
  project: Project,
  { from, to }: TickRange,
  decisions: readonly Decision[],
): string[] {
  const { cron } = subject;
  const row = ({ tick, action, reason, pipeline }: Decision) =>
    `  ${formatLocal(tick, cron.zone)}   ${formatUtc(tick)}     ${action}: ${reason}${pipeline ? ` (#${pipeline.id})` : ""}`;
  const rows =
    decisions.length <= PREVIEW_ROWS
      ? decisions.map(row)
      : [
          ...decisions.slice(0, PREVIEW_EDGE).map(row),
          `  … ${plural(decisions.length - 2 * PREVIEW_EDGE, "more tick")}; --dry-run --format json lists them all`,
          ...decisions.slice(-PREVIEW_EDGE).map(row),
        ];
  const changes = clockChanges(cron, from, to).map(
    (change) => `Note: because of a clock change, this cron ${describeClockChange(change)}.`,
  );
  return [
    `Backfill of ${subjectTitle(subject, project)}`,
    `  ${"Local time".padEnd(27)}   CI_PIPELINE_CREATED_AT`,
    ...rows,
    ...changes,
    `${plural(decisions.length, "tick")}: ${counted(decisions, ({ action, reason }) => `to ${action} (${reason})`).join(", ")}.`,
  ];
}

export const eventLine = ({ tick, status, pipeline }: Decision): string =>
  [formatUtc(tick), isInProgress(pipeline) ? "started" : statusWord(status), pipeline?.webUrl ?? []].flat().join("  ");

function listed(title: string, states: readonly Decision[]): string[] {
  if (states.length === 0) return [];
  const rows = states.slice(0, MAX_LISTED).map((state) => `  ${eventLine(state)}`);
  return [title, ...rows, ...(states.length > MAX_LISTED ? [`  … and ${states.length - MAX_LISTED} more`] : [])];
}

export function resultLines(
  states: readonly Decision[],
  running: readonly Decision[],
  unsuccessful: readonly Decision[],
): string[] {
  const label = ({ action, status, pipeline }: Decision) => {
    if (action === "skip") return "skipped";
    if (status === "planned") return "not started";
    if (isInProgress(pipeline)) return "still running";
    return { success: "succeeded", manual: "blocked", skipped: "skipped by GitLab" }[status] ?? status;
  };
  return [
    ...listed("Still running:", running),
    ...listed("Did not succeed:", unsuccessful),
    ...(unsuccessful.some(({ status }) => status === "canceled") ? [CANCELLED_HINT] : []),
    `Backfill: ${counted(states, label).join(", ")}.`,
  ];
}

export function doubtLines({ id }: Subject, pipelines: readonly Pipeline[]): string[] {
  // Any other name may hold the value of a variable.
  const line = ({ id: number, createdAt, name, webUrl }: Pipeline) =>
    `  #${number}  created ${formatUtc(createdAt)}  ${webUrl}${readBackfillName(name) ? `  ${name}` : ""}`;
  return [
    `${plural(pipelines.length, "API pipeline")} may belong to this backfill, but cannot be identified:`,
    ...pipelines.slice(0, 20).map(line),
    `Name any that does "backfill ${id} TICK" (docs/backfill.md shows how). If none does, pass --ignore-unknown.`,
  ];
}
