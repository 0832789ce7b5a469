import { DAY, HOUR, inZone } from "../../src/cron/time.ts";
import { backfillName } from "../../src/runs/run.ts";

const ZONE = "Europe/Berlin";

/** The nights, counted back from today, on which `nightly_etl` did not succeed. */
const BAD_NIGHTS = { 21: "dropped", 12: "failed", 11: "dropped", 10: "dropped", 9: "dropped", 6: "failed" };
const BACKFILLED_NIGHT = 21;
/** The same for `hourly_sync`, in hours. */
const BAD_HOURS = { 590: "failed", 410: "dropped", 409: "dropped", 408: "dropped", 100: "failed", 99: "failed" };

/** The nights that are left to backfill. */
export const GAPS = Object.keys(BAD_NIGHTS)
  .map(Number)
  .filter((night) => night !== BACKFILLED_NIGHT);

export const daysAgo = (days, now) => inZone(now, ZONE).toPlainDate().subtract({ days });

/** Within a tenth either way, and the same on every run of the demo. */
const varied = (seconds, seed) => Math.round(seconds * (1 + Math.sin(seed * seed) / 10));

function runOf(name, at, now) {
  if (name === "nightly_etl") {
    const night = inZone(at, ZONE).toPlainDate().until(daysAgo(0, now)).days;
    const status = BAD_NIGHTS[night] ?? "success";
    return { status, duration: varied(status === "failed" ? 420 : 1500 - 14 * night, night) };
  }
  const hour = Math.floor((now - at) / HOUR);
  if (name === "hourly_sync")
    return { status: BAD_HOURS[hour] ?? "success", duration: varied(95, hour) * (hour % 97 ? 1 : 2) };
  return now - at < 7 * DAY ? { status: "failed", duration: 40 } : { duration: varied(260, Math.floor(hour / 168)) };
}

/** A month of runs of the example's schedules. The weekly one's newest fails. */
export function addHistory(gitlab, project, now) {
  gitlab.runWorker({
    from: now - 31 * DAY,
    to: now,
    run: ({ schedule, at }) => runOf(schedule.variables.PIPELINE_NAME, at, now),
  });
  const tick = daysAgo(BACKFILLED_NIGHT, now).toZonedDateTime({ timeZone: ZONE, plainTime: "04:30" });
  project.addPipeline({ name: backfillName("nightly_etl", tick.epochMilliseconds), duration: 1230 });
}
