import type { Cron } from "../cron/cron.ts";
import { parseInstant } from "../cron/instants.ts";
import { ticksAfter, ticksBetween, ticksUpTo } from "../cron/ticks.ts";
import { formatLocal, formatUtc, SECOND } from "../cron/time.ts";
import { UserError } from "../errors.ts";
import { formatCount } from "../text/words.ts";

export interface RangeOptions {
  from?: string;
  to?: string;
  at?: readonly string[];
}

export interface TickRange {
  from: number;
  to: number;
  /** Oldest first; never empty and never in the future. */
  ticks: number[];
}

interface Limits {
  most: number;
  /** What to do about a range with more ticks than that. */
  remedy: string;
  /** How many ticks to go back when there is no `--from`. */
  fallback?: number;
}

function namedInstants(cron: Cron, texts: readonly string[], now: number): number[] {
  const instants = texts.map((text) => {
    // A pipeline's name and its variable hold whole seconds.
    const instant = Math.floor(parseInstant("--at", text, cron.zone) / SECOND) * SECOND;
    if (!text.includes(":"))
      throw new UserError(`--at needs a time too. For that day's ticks, use --from ${text} --to ${text}.`);
    if (instant > now) throw new UserError(`--at ${text} is in the future. A backfill covers the past only.`);
    return instant;
  });
  return [...new Set(instants)].sort((a, b) => a - b);
}

function noTicks(cron: Cron, from: number, now: number): UserError {
  if (from > now) return new UserError(`The range starts in the future, at ${formatUtc(from)}. Only past ticks count.`);
  const around = [...ticksUpTo(cron, from).take(1), ...ticksAfter(cron, from).take(1)].map((tick) =>
    formatLocal(tick, cron.zone),
  );
  return new UserError(
    `"${cron.expression}" has no ticks in that range, up to now. Widen it; the nearest are ${around.join(" and ") || "none"}.`,
  );
}

/** Bare dates are whole days in the schedule's zone, and both ends count. */
export function chooseRange(
  cron: Cron,
  options: RangeOptions,
  { most, remedy, fallback }: Limits,
  now: number,
): TickRange {
  const tooMany = () => new UserError(`That is more than ${formatCount(most)} ticks. ${remedy}`);
  if (options.at) {
    const ticks = namedInstants(cron, options.at, now);
    if (ticks.length > most) throw tooMany();
    return { from: ticks[0] ?? now, to: ticks.at(-1) ?? now, ticks };
  }
  const end = options.to === undefined ? Infinity : parseInstant("--to", options.to, cron.zone, "end");
  const to = Math.min(end, now);
  if (options.from === undefined && !fallback)
    throw new UserError("Say which ticks to run: --from DATE with an optional --to DATE, or --at INSTANT.");
  const from =
    options.from === undefined
      ? Math.min(to, ...ticksUpTo(cron, to).take(fallback ?? 1))
      : parseInstant("--from", options.from, cron.zone);
  if (from > end)
    throw new UserError(`The range is reversed: --from ${options.from} is after --to ${options.to}. Swap them.`);

  const ticks = ticksBetween(cron, from, to)
    .take(most + 1)
    .toArray();
  if (ticks.length > most) throw tooMany();
  if (ticks.length === 0) throw noTicks(cron, from, now);
  return { from, to, ticks };
}
