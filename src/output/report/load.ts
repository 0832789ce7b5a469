import { ticksBetween } from "../../cron/ticks.ts";
import { HOUR, inZone } from "../../cron/time.ts";
import { listSome, plural } from "../../text/words.ts";
import { dayLabel } from "./calendar.ts";
import { figure } from "./chart.ts";
import { type Html, html } from "./html.ts";
import type { ReportView, Row } from "./view.ts";

interface Hour {
  label: string;
  ticks: number;
  schedules: Set<Row>;
}

const HOURS = 7 * 24;
const MOST_PILE_UPS = 3;

function commonestZone(rows: readonly Row[]): string {
  const zones = [...Map.groupBy(rows, ({ zone }) => zone)].sort(([, a], [, b]) => b.length - a.length);
  return zones[0]?.[0] ?? "UTC";
}

/** From the next full hour. */
function comingHours(rows: readonly Row[], now: number, zone: string): Hour[] {
  const start = inZone(now, zone).round({ smallestUnit: "hour", roundingMode: "ceil" });
  const hours = Array.from({ length: HOURS }, (_, index): Hour => {
    const time = start.add({ hours: index });
    const label = `${dayLabel(time.toPlainDate())} ${String(time.hour).padStart(2, "0")}:00`;
    return { label, ticks: 0, schedules: new Set() };
  });
  const from = start.epochMilliseconds;
  for (const row of rows) {
    for (const tick of row.subject ? ticksBetween(row.subject.cron, from, from + HOURS * HOUR - 1) : []) {
      const hour = hours[Math.floor((tick - from) / HOUR)];
      if (!hour) continue;
      hour.ticks++;
      hour.schedules.add(row);
    }
  }
  return hours;
}

/** The busiest hours that schedules share. One that comes back with the same schedules is listed once. */
function pileUps(hours: readonly Hour[]): Html[] {
  const shared = hours.filter(({ schedules }) => schedules.size > 1).sort((a, b) => b.ticks - a.ticks);
  const alike = Map.groupBy(shared, ({ ticks, schedules }) =>
    [ticks, ...[...schedules].map((row) => row.anchor)].join(),
  );
  return [...alike.values()].slice(0, MOST_PILE_UPS).flatMap(([first, ...repeats]) => {
    if (!first) return [];
    const names = [...new Set([...first.schedules].map(({ name }) => name))];
    const again = repeats.length > 0 && html`<small>and ${plural(repeats.length, "more hour")} like it</small>`;
    return html`<li>
      <b>${first.label}${again}</b>
      <span>${plural(first.ticks, "tick")} of ${plural(first.schedules.size, "schedule")}: ${listSome(names)}</span>
    </li>`;
  });
}

export function loadSection({ rows, now }: ReportView): Html {
  const active = rows.filter(({ live, subject }) => subject && live?.active);
  const zone = commonestZone(active);
  const hours = comingHours(active, now, zone);
  const ticks = hours.map((hour) => hour.ticks);
  const total = ticks.reduce((sum, count) => sum + count);
  const busiest = pileUps(hours);
  const caption = `${plural(total, "tick")} of ${plural(active.length, "active schedule")}, by hour in ${zone}`;
  return html`<section id="load">
    <h2>The coming week</h2>
    <div class="panel" data-labels="${JSON.stringify(hours.map(({ label }) => label))}">
      ${figure(caption, { kind: "bars", unit: "", series: { Ticks: ticks } })}
      <h3>${busiest.length > 0 ? "Busiest hours" : "No two schedules share an hour"}</h3>
      <ul>
        ${busiest}
      </ul>
    </div>
  </section>`;
}
