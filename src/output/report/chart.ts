import { HOUR, MINUTE, SECOND } from "../../cron/time.ts";
import { type Html, html } from "./html.ts";
import { durationsOf, median, successRate, type Tick } from "./tally.ts";

/** What `browser/charts.js` draws. The labels of its x axis are in `data-labels`, on an element around it. */
interface Chart {
  kind: "line" | "rate" | "bars";
  unit: string;
  series: Record<string, readonly (number | undefined)[]>;
}

type Days = readonly (readonly Tick[])[];

const RATE_DAYS = 7;

export const figure = (caption: string, chart: Chart): Html =>
  html`<figure>
    <figcaption>${caption}</figcaption>
    <div class="chart" data-chart="${JSON.stringify(chart)}"></div>
  </figure>`;

function unitFor(longest: number): [unit: string, size: number] {
  if (longest < 3 * MINUTE) return [" s", SECOND];
  return longest < 3 * HOUR ? [" min", MINUTE] : [" h", HOUR];
}

export function durationChart(days: Days): Html | false {
  const durations = days.map(durationsOf);
  if (durations.every((day) => day.length === 0)) return false;
  const longest = durations.map((day) => day.at(-1));
  const [unit, size] = unitFor(Math.max(...longest.map((value) => value ?? 0)));
  const scaled = (values: (number | undefined)[]) => values.map((value) => value && Number((value / size).toFixed(1)));
  if (durations.every((day) => day.length <= 1))
    return figure("Duration", { kind: "line", unit, series: { Took: scaled(longest) } });
  const series = { Median: scaled(durations.map(median)), Longest: scaled(longest) };
  return figure("Duration: each day's median, and its longest dashed", { kind: "line", unit, series });
}

/** Day by day, a daily schedule's rate could only be 0 or 100. */
export function rateChart(days: Days): Html | false {
  const rates = days.map((_, index) => successRate(days.slice(Math.max(0, index + 1 - RATE_DAYS), index + 1).flat()));
  return (
    rates.some((rate) => rate !== undefined) &&
    figure(`Success rate, ${RATE_DAYS} days rolling`, { kind: "rate", unit: "%", series: { Success: rates } })
  );
}
