import { formatUtc } from "../cron/time.ts";
import type { Pipeline } from "../schedule/pipeline.ts";

export const TICK_VARIABLE = "CI_PIPELINE_CREATED_AT";

export interface Run {
  pipeline: Pipeline;
  /** The tick for a backfill pipeline, and the creation for a scheduled one. */
  time: number;
  backfill: boolean;
}

/** The record of what ran. Every later release must read this form. */
export const backfillName = (id: string, tick: number): string => `backfill ${id} ${formatUtc(tick)}`;

export function readBackfillName(name: string | undefined): { id: string; tick: number } | undefined {
  const [, id, time = ""] = /^backfill (.+) (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)$/.exec(name ?? "") ?? [];
  const tick = Date.parse(time);
  return id && !Number.isNaN(tick) ? { id: id.normalize(), tick } : undefined;
}
