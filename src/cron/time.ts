/** Instants are milliseconds since the epoch throughout; Temporal is used only to cross into a zone. */
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const inZone = (instant: number, zone: string): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(zone);

export const startOfDay = (date: Temporal.PlainDate, zone: string): number =>
  date.toZonedDateTime(zone).epochMilliseconds;

/** The form of `CI_PIPELINE_CREATED_AT`: `2024-01-01T03:30:00Z`. */
export const formatUtc = (instant: number): string => `${new Date(instant).toISOString().slice(0, 19)}Z`;

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** `Mon 2024-01-01 04:30 +01:00`. The offset tells the two readings of a repeated hour apart. */
export function formatLocal(instant: number, zone: string, { weekday = true, offset = true } = {}): string {
  const local = inZone(instant, zone);
  const dateTime = local.toPlainDateTime().toString({ smallestUnit: "minute" }).replace("T", " ");
  return [weekday && WEEKDAYS[local.dayOfWeek - 1], dateTime, offset && local.offset].filter(Boolean).join(" ");
}

/** `45s`, `3m 20s`, `2h 5m` */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / SECOND));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  return `${Math.floor(seconds / 3600)}h ${Math.floor((seconds % 3600) / 60)}m`;
}

export interface Clock {
  now: () => number;
  /** Returns early, without an error, once `signal` is aborted. */
  sleep: (milliseconds: number, signal?: AbortSignal) => Promise<void>;
}
