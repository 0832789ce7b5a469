import type { Health, SurveyOptions } from "../../health/survey.ts";
import type { Selection } from "../../jobs/select.ts";
import { gapsOf } from "../../runs/credit.ts";
import { outcomeOf } from "../marks.ts";
import { type Calendar, createCalendar } from "./calendar.ts";
import type { Tick } from "./tally.ts";

interface Reported extends Health {
  /** Undefined where the CI configuration could not be had. */
  jobs: Selection | undefined;
}

interface Facts extends Pick<SurveyOptions, "now" | "fill"> {
  schedules: readonly Reported[];
  environment: string | undefined;
  notes: readonly string[];
  failures: readonly string[];
}

export interface Row extends Reported {
  /** The id of its details in the page. */
  anchor: string;
  /** The name, after the project's if there are several. */
  label: string;
  zone: string;
  /** The ticks of each of the calendar's dates, and all of those together. */
  days: readonly (readonly Tick[])[];
  ticks: readonly Tick[];
  gaps: number;
  backfill: string | undefined;
}

export interface ReportView extends Omit<Facts, "schedules" | "fill"> {
  calendar: Calendar;
  projects: readonly string[];
  rows: readonly Row[];
  /** A project that could not be read counts as one. */
  problems: number;
}

const zoneOf = ({ subject }: Health): string => subject?.cron.zone ?? "UTC";

/** Nothing was owed before the schedule existed. GitLab does not say since when one is paused, so nor is anything then. */
function ticksOf({ records, live, durations }: Health): Tick[] {
  return records
    .filter(({ run, tick }) => run || (live && tick >= live.createdAt))
    .map((record) => ({
      ...record,
      state: record.run || live?.active ? outcomeOf(record) : "paused",
      duration: record.run && durations.get(record.run.pipeline.id),
    }));
}

export function reportView({ schedules, fill, now, environment, notes, failures }: Facts, length: number): ReportView {
  const calendar = createCalendar(schedules.filter(({ subject }) => subject).map(zoneOf), now, length);
  const projects = [...new Set(schedules.map(({ project }) => project.path))];
  const rows = schedules.map((health, index): Row => {
    const { project, name } = health;
    const zone = zoneOf(health);
    const days = calendar.byDay(ticksOf(health), zone);
    const ticks = days.flat();
    const gaps = gapsOf(ticks.filter(({ state }) => state !== "merged" && state !== "paused"));
    return {
      ...health,
      anchor: `schedule-${index + 1}`,
      label: projects.length > 1 ? `${project.path}: ${name}` : name,
      zone,
      days,
      ticks,
      gaps: gaps.length,
      backfill: fill(project, name, gaps),
    };
  });
  const problems = rows.reduce((sum, row) => sum + row.problems.length, failures.length);
  return { now, environment, notes, failures, calendar, projects, rows, problems };
}
