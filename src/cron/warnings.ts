import { clockChanges, describeClockChange } from "./clock-changes.ts";
import type { Cron } from "./cron.ts";
import { nextTick } from "./ticks.ts";
import { DAY } from "./time.ts";

type Check = (cron: Cron, now: number) => string | undefined;

const eitherDayField: Check = ({ expression, days, weekdays, bothDayFields }) =>
  days && weekdays && !bothDayFields
    ? `"${expression}" runs when either the day of the month or the weekday matches. To require both, write "${expression}&".`
    : undefined;

/** A job that runs round the clock loses nothing to a clock change. */
const clockChange: Check = (cron, now) => {
  const changes = cron.hours.length <= 6 ? clockChanges(cron, now, now + 366 * DAY) : [];
  return changes.length > 0
    ? `Because of clock changes in ${cron.zone}, GitLab ${changes.map(describeClockChange).join(" and ")}. Pick another hour, or UTC.`
    : undefined;
};

const neverMatches: Check = (cron, now) =>
  cron.bothDayFields && nextTick(cron, now) === undefined
    ? `"${cron.expression}" never runs: its day of the month and its weekday never meet.`
    : undefined;

/** What a valid cron does that its author probably does not expect. */
export const cronWarnings = (cron: Cron, now: number): string[] =>
  [eitherDayField, clockChange, neverMatches].flatMap((check) => check(cron, now) ?? []);
