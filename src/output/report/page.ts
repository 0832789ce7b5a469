import { formatUtc } from "../../cron/time.ts";
import { formatCount, plural } from "../../text/words.ts";
import { assets } from "./assets.ts";
import { detailsSection } from "./details.ts";
import { gridSection } from "./grid.ts";
import { type Html, html } from "./html.ts";
import { loadSection } from "./load.ts";
import { problemsSection } from "./problems.ts";
import { rateText, successRate, tally } from "./tally.ts";
import type { ReportView } from "./view.ts";

function titleOf({ projects, environment }: ReportView): string {
  const place = projects.length > 1 ? plural(projects.length, "project") : projects[0];
  return `Schedules${place ? ` of ${place}` : ""}${environment ? ` (${environment})` : ""}`;
}

const statistic = (name: string, value: string | number = 0): Html =>
  html`<div>
    <dt>${name}</dt>
    <dd>${typeof value === "number" ? formatCount(value) : value}</dd>
  </div>`;

function body(view: ReportView): Html {
  const { rows, now, calendar } = view;
  const ticks = rows.flatMap((row) => row.ticks);
  const counts = tally(ticks);
  const made = formatUtc(now);
  return html`<header>
      <div>
        <h1>${titleOf(view)}</h1>
        <p class="hint">
          ${plural(calendar.dates.length, "day")}, as of
          <time datetime="${made}">${made.slice(0, 10)} ${made.slice(11, 16)} UTC</time>
        </p>
      </div>
      <dl>
        ${statistic("Schedules", rows.length)}${statistic("Success", rateText(successRate(ticks)))}
        ${statistic("Failed", counts.get("failed"))}${statistic("Missed", counts.get("missed"))}
      </dl>
    </header>
    <main>
      ${problemsSection(view)}${rows.length > 0 && [gridSection(view, counts), loadSection(view), detailsSection(view)]}
    </main>
    <footer class="hint">
      Made by schedsync. Success is the share of ticks that succeeded or were backfilled, among those and the ones that
      failed or were missed.
    </footer>`;
}

/** One file, which loads nothing. */
export function reportPage(view: ReportView): string {
  const { style, script, policy } = assets();
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="referrer" content="no-referrer" />
        <link rel="icon" href="data:," />
        <title>${titleOf(view)}</title>
        ${style}
      </head>
      <body>
        ${body(view)}${script}
      </body>
    </html>`.markup;
}
