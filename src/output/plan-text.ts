import { parseCron } from "../cron/cron.ts";
import { describeCron } from "../cron/describe.ts";
import { nextTick } from "../cron/ticks.ts";
import { formatLocal } from "../cron/time.ts";
import { type Change, type Create, type Issue, type Plan, type ProjectPlan, summarize } from "../plan/plan.ts";
import { shortRef } from "../schedule/ref.ts";
import { listSome, plural, quote } from "../text/words.ts";
import { printable } from "./escape.ts";
import { type ChangeView, type FieldView, viewChange, type ViewOptions } from "./plan-view.ts";
import type { Paint } from "./terminal.ts";

export interface TextOptions extends ViewOptions {
  now: number;
  paint: Paint;
}

const SIGNS = { create: ["+", "green"], update: ["~", "yellow"], delete: ["-", "red"] } as const;
const IN_HEADLINE = new Set(["cron", "timezone", "ref", "active"]);
const MAX_COLUMN = 32;

const columnWidth = (texts: readonly string[]) =>
  Math.min(
    MAX_COLUMN,
    texts.reduce((most, text) => Math.max(most, text.length), 0),
  );

const labelOf = (field: string) => field.replace(/^variables\./, "").replace(/^inputs\./, "input ");

/** Quotes make an empty value, or a space at its end, visible. */
const showValue = (value: FieldView["to"]) =>
  typeof value === "string" && (value === "" || value !== value.trim()) ? JSON.stringify(value) : String(value);

function createHeadline({ target }: Create, now: number): string {
  const cron = parseCron(target.cron, target.timezone);
  const first = target.active ? nextTick(cron, now) : undefined;
  const start = first === undefined ? "inactive" : `first tick ${formatLocal(first, cron.zone, { offset: false })}`;
  return `${target.cron} ${target.timezone} (${describeCron(target.cron)}) on ${shortRef(target.ref)}, ${start}`;
}

function detailLines({ action, name, fields, jobs }: ChangeView): string[] {
  const shown = fields.filter(({ field, to }) =>
    action === "create" ? !IN_HEADLINE.has(field) && !(field === "description" && to === name) : field !== "owner",
  );
  const rows = shown.map(({ field, from, to }): [string, string] => {
    if (from === null) return [labelOf(field), `${action === "create" ? "=" : "(new) →"} ${showValue(to)}`];
    const words = field === "cron" ? ` (${describeCron(String(to))})` : "";
    return [labelOf(field), `${showValue(from)} → ${to === null ? "(removed)" : showValue(to)}${words}`];
  });
  const width = columnWidth(rows.map(([label]) => label));
  const jobLines = [
    [action === "create" ? "runs" : "gains", jobs?.gained],
    ["loses", jobs?.lost],
    ["may run", jobs?.unknown],
  ] as const;
  return [
    ...rows.map(([label, text]) => `${label.padEnd(width)} ${action === "create" ? "" : "  "}${text}`),
    ...jobLines.flatMap(([verb, names]) =>
      names?.length ? `${verb} ${plural(names.length, "job")}: ${listSome(names, 12)}` : [],
    ),
  ];
}

function changeLines(project: string, changes: readonly Change[], options: TextOptions): string[] {
  const width = columnWidth(changes.map(({ name }) => name));
  return changes.flatMap((change) => {
    const view = viewChange(project, change, options);
    const [sign, colour] = SIGNS[change.action];
    const headline = printable(
      change.action === "create" ? createHeadline(change, options.now) : view.remarks.join("; "),
    );
    const name = printable(headline ? change.name.padEnd(width + 2) : change.name);
    return [
      `  ${options.paint(colour, `${sign} ${name}`)}${headline && " "}${change.action === "update" ? options.paint("bold", headline) : headline}`,
      ...detailLines(view).map((line) => `      ${printable(line)}`),
    ];
  });
}

const issueText = ({ level, message }: Issue): string => `${level === "error" ? "Error" : "Note"}: ${message}`;

function unmanagedLines(plans: readonly ProjectPlan[]): string[] {
  const unmanaged = plans.flatMap((plan) => plan.unmanaged);
  if (unmanaged.length === 0) return [];
  const descriptions = [...new Set(unmanaged.map(({ description }) => quote(description)))];
  return [printable(`  ${plural(unmanaged.length, "schedule")} not managed by this file: ${listSome(descriptions)}`)];
}

/** Projects whose changes read the same are shown once. */
function planLines(plan: Plan, options: TextOptions): string[] {
  const groups = Map.groupBy(plan, ({ path, changes, issues }) =>
    [
      ...changeLines(path, changes, options),
      ...issues.map(
        (issue) => `  ${options.paint(issue.level === "error" ? "red" : "yellow", printable(issueText(issue)))}`,
      ),
    ].join("\n"),
  );
  return [...groups].flatMap(([body, plans]) => {
    const paths = plans.map(({ path }) => path);
    const title = paths.length > 1 ? `${plural(paths.length, "project")}: ${listSome(paths, 5)}` : paths.join();
    return [
      options.paint("bold", printable(title)),
      ...(body || "  No changes.").split("\n"),
      ...unmanagedLines(plans),
      "",
    ];
  });
}

export function summaryLine(plan: Plan): string {
  const { create, update, delete: remove, unchanged } = summarize(plan);
  return `Plan: ${create} to create, ${update} to update, ${remove} to delete, ${unchanged} unchanged.`;
}

export function planText(plan: Plan, options: TextOptions): string {
  const takesOver = plan.some(({ changes }) =>
    changes.some((change) => change.action === "update" && change.takesOwnership),
  );
  const ownership = `Ownership cannot be handed back, and the runs get the access of @${printable(options.actor)}.`;
  return [...planLines(plan, options), ...(takesOver ? [ownership] : []), summaryLine(plan)].join("\n");
}
