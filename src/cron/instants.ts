import { UserError } from "../errors.ts";
import { quote } from "../text/words.ts";
import { instantsOf } from "./ticks.ts";
import { startOfDay } from "./time.ts";

const ISO =
  /^(?:19[7-9]\d|[2-8]\d{3})-\d\d-\d\d(?<time>[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?<offset>Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/**
 * An ISO date or time from the command line. One without an offset is read in `zone`, and a bare date stands for the
 * start or the end of that day.
 */
export function parseInstant(option: string, typed: string, zone: string, edge: "start" | "end" = "start"): number {
  const text = typed.trim();
  const refuse = (why: string) => new UserError(`${option} ${quote(text)} ${why}`);
  const parts = ISO.exec(text)?.groups;
  if (!parts)
    throw refuse("is not an ISO date from 1970 on. Write YYYY-MM-DD, such as 2024-01-31, or 2024-01-31T04:30:00Z.");
  let readings: number[];
  try {
    if (parts["offset"]) return Temporal.Instant.from(text).epochMilliseconds;
    const date = Temporal.PlainDate.from(text);
    if (!parts["time"]) return edge === "start" ? startOfDay(date, zone) : startOfDay(date.add({ days: 1 }), zone) - 1;
    readings = instantsOf(Temporal.PlainDateTime.from(text), zone);
  } catch {
    throw refuse("is not in the calendar. Write YYYY-MM-DD, with the month before the day.");
  }
  const [only, second] = readings;
  if (only !== undefined && second === undefined) return only;
  throw refuse(
    `${only === undefined ? "does not exist" : "happens twice"} in ${zone}, because the clocks change. Give it in UTC, ending in Z.`,
  );
}
