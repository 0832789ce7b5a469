import { formatCount } from "../../text/words.ts";
import { dayCell } from "./cell.ts";
import { type Html, html } from "./html.ts";
import { filterable, flag, timing } from "./parts.ts";
import { rateText, stateSymbol, successRate, type Tally } from "./tally.ts";
import type { ReportView, Row } from "./view.ts";

function dateHeading(date: Temporal.PlainDate, label: string): Html {
  const [weekday = "", day, month] = label.split(" ");
  const kind = date.day === 1 ? "first" : date.dayOfWeek > 5 ? "weekend" : "weekday";
  return html`<th scope="col" class="${kind}" aria-label="${label}">
    <small>${date.day === 1 ? month : weekday.slice(0, 2)}</small>${day}
  </th>`;
}

function scheduleRow(row: Row, labels: readonly string[]): Html {
  const when = timing(row);
  return html`<tr ${filterable(row)}>
    <th scope="row">
      <a href="#${row.anchor}" title="${row.label}: ${when}" tabindex="-1">${flag(row)}${row.name}</a>
      <small>${when}</small>
    </th>
    ${row.days.map((ticks, index) => dayCell(ticks, labels[index] ?? "", row.zone))}
    <td class="rate">${rateText(successRate(row.ticks))}</td>
  </tr>`;
}

function projectRows({ rows, projects, calendar: { labels } }: ReportView): Html[] {
  const heading = (path: string) =>
    html`<tr class="project">
      <th scope="rowgroup" colspan="${labels.length + 2}"><span>${path}</span></th>
    </tr>`;
  return [...Map.groupBy(rows, ({ project }) => project.path)].map(
    ([path, own]) =>
      html`<tbody>
        ${projects.length > 1 && heading(path)}${own.map((row) => scheduleRow(row, labels))}
      </tbody>`,
  );
}

const legend = (counts: Tally): Html[] =>
  [...counts].map(
    ([state, count]) =>
      html`<li>
        <span class="mark ${state}" aria-hidden="true">${stateSymbol(state)}</span>
        ${formatCount(count)} ${state}
      </li>`,
  );

export function gridSection(view: ReportView, counts: Tally): Html {
  const { dates, labels } = view.calendar;
  return html`<section aria-labelledby="runs">
    <div class="bar">
      <h2 id="runs">Runs by day</h2>
      <search>
        <output id="shown"></output>
        <input id="filter" type="search" placeholder="Filter by name  ( / )" aria-label="Filter by name" />
        <label><input id="only-problems" type="checkbox" /> With problems</label>
      </search>
    </div>
    <div class="panel">
      <div class="scroller">
        <table id="grid" role="grid" aria-labelledby="runs" aria-describedby="grid-help">
          <thead>
            <tr>
              <th scope="col">Schedule</th>
              ${dates.map((date, index) => dateHeading(date, labels[index] ?? ""))}
              <th scope="col" class="rate">Success</th>
            </tr>
          </thead>
          ${projectRows(view)}
        </table>
      </div>
      <div class="foot">
        <ul class="legend">
          ${legend(counts)}
        </ul>
        <p id="readout" aria-hidden="true"></p>
      </div>
    </div>
    <p id="grid-help" class="hint">
      Days are each schedule's own. One with several ticks shows the worst outcome and its count. Arrow keys move, and
      Enter opens the pipeline.
    </p>
  </section>`;
}
