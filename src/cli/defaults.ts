/** A command that resumes a backfill leaves out the options that have these values. */
export const BACKFILL_DEFAULTS = { reprocess: "failed", maxActive: 4, maxRuns: 10_000 } as const;
