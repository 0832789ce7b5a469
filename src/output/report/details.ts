import { formatDuration, formatLocal } from "../../cron/time.ts";
import { shortRef } from "../../schedule/ref.ts";
import { plural } from "../../text/words.ts";
import { durationChart, rateChart } from "./chart.ts";
import { type Content, type Html, html } from "./html.ts";
import { jobList } from "./jobs.ts";
import { filterable, flag, timing } from "./parts.ts";
import { durationsOf, median, rateText, successRate } from "./tally.ts";
import type { ReportView, Row } from "./view.ts";

/** With more schedules than this, the details start closed. */
const MOST_OPEN = 10;

const fact = (term: string, value: Content): Content =>
  value &&
  html`<dt>${term}</dt>
    <dd>${value}</dd>`;

function facts({ name, subject, live, zone, jobs, notes }: Row): Content {
  const declared = subject?.declared;
  return [
    fact("Description", declared?.description !== name && declared?.description),
    fact("Cron", declared && html`<code>${declared.cron}</code> on ${shortRef(declared.ref)}`),
    fact("Owner", live?.owner && `@${live.owner.username}`),
    fact("Next start", live?.active && live.nextRunAt !== undefined && formatLocal(live.nextRunAt, zone)),
    fact("Jobs", declared && jobList(name, jobs)),
    notes.map((note) => fact("Note", note)),
  ];
}

const gapFiller = ({ gaps, backfill }: Row): Content =>
  backfill && html`<dl class="gaps">${fact(`Fill ${plural(gaps, "gap")}`, html`<code>${backfill}</code>`)}</dl>`;

function card(row: Row, open: boolean): Html {
  const [rate, typical] = [successRate(row.ticks), median(durationsOf(row.ticks))];
  const figures = [
    row.gaps > 0 && plural(row.gaps, "gap"),
    typical !== undefined && `median ${formatDuration(typical)}`,
    rate !== undefined && `${rateText(rate)} success`,
  ];
  // The anchor is inside, because a browser opens the details around a link's target.
  return html`<details ${filterable(row)} ${open && "open"}>
    <summary>
      <b>${flag(row)}${row.label}</b> <small>${timing(row)}</small>
      <span>${figures.filter(Boolean).join(" · ")}</span>
    </summary>
    <div class="card" id="${row.anchor}">
      <dl>${facts(row)}</dl>
      ${durationChart(row.days)}${rateChart(row.days)}${gapFiller(row)}
    </div>
  </details>`;
}

export const detailsSection = ({ rows, calendar }: ReportView): Html =>
  html`<section id="details">
    <h2>Each schedule</h2>
    <div class="panel" data-labels="${JSON.stringify(calendar.labels)}">
      ${rows.map((row) => card(row, rows.length <= MOST_OPEN))}
    </div>
  </section>`;
