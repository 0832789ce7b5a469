import { inZone, startOfDay } from "../../cron/time.ts";

/** The report's columns. They are dates, not spans of time: each schedule reads them in its own zone. */
export interface Calendar {
  dates: readonly Temporal.PlainDate[];
  /** "Mon 4 Jan", for each date. */
  labels: readonly string[];
  /** Sorts things that have a tick into the dates, and leaves out those from before the first. */
  byDay: <T extends { tick: number }>(items: readonly T[], zone: string) => T[][];
}

const DAY_LABEL = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short" });

export const dayLabel = (date: Temporal.PlainDate): string => DAY_LABEL.format(date).replace(",", "");

/** It ends on today's date in the zone that is furthest ahead. */
export function createCalendar(zones: readonly string[], now: number, days: number): Calendar {
  const todays = [...new Set(zones)].map((zone) => inZone(now, zone).toPlainDate());
  const last = todays.sort((a, b) => Temporal.PlainDate.compare(a, b)).at(-1) ?? inZone(now, "UTC").toPlainDate();
  const dates = Array.from({ length: days }, (_, index) => last.subtract({ days: days - 1 - index }));
  const midnights = new Map<string, number[]>();
  return {
    dates,
    labels: dates.map(dayLabel),
    byDay(items, zone) {
      const starts = midnights.getOrInsertComputed(zone, () => dates.map((date) => startOfDay(date, zone)));
      const groups = Map.groupBy(items, ({ tick }) => starts.findLastIndex((start) => start <= tick));
      return dates.map((_, index) => groups.get(index) ?? []);
    },
  };
}
