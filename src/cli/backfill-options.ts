import type { Decision, Policy } from "../backfill/choose.ts";
import { formatUtc } from "../cron/time.ts";
import { shellWord } from "../output/escape.ts";
import type { RangeOptions, TickRange } from "../runs/range.ts";
import { looksSecret } from "../schedule/secret.ts";
import { commandLine } from "./command-line.ts";
import { BACKFILL_DEFAULTS } from "./defaults.ts";
import type { CommonOptions } from "./program.ts";
import type { Session } from "./session.ts";

export interface BackfillOptions extends CommonOptions, RangeOptions {
  var?: string[];
  reprocess: Policy["reprocess"];
  staleBefore?: string;
  maxActive: number;
  maxRuns: number;
  rate?: number;
  reverse?: boolean;
  dependsOnPast?: boolean;
  wait: boolean;
  dryRun?: boolean;
  ignoreUnknown?: boolean;
  allowDifferentJobs?: boolean;
  yes?: boolean;
}

/** A value that looks secret is left for the shell to fill in. */
function variableWord(assignment: string): string {
  const [key = "", value = ""] = assignment.split(/=(.*)/s);
  return looksSecret(key, value) ? `${key}="\${${key}:?}"` : shellWord(assignment);
}

/** The command that starts what is left of this backfill, and again what failed in it, and nothing that it finished. */
export function resumeCommand(
  session: Session,
  name: string,
  options: BackfillOptions,
  range: TickRange,
  states: readonly Decision[],
  retry: readonly Decision[],
): string {
  const started = states.flatMap(({ action, status, pipeline }) =>
    action === "start" && status !== "planned" && pipeline ? pipeline.createdAt : [],
  );
  // By GitLab's clock, which need not agree with this machine's.
  const begun =
    options.reprocess === "all" && started.length > 0
      ? new Date(started.reduce((a, b) => Math.min(a, b))).toISOString()
      : undefined;
  const staleBefore = options.staleBefore ?? begun;
  // `none` would leave this backfill's failures alone, and `failed` would take in older ones too.
  const onlyOwn =
    options.reprocess === "none" && retry.length > 0 && !states.some(({ status }) => status === "planned");
  const at = onlyOwn ? retry.map(({ tick }) => formatUtc(tick)) : options.at;
  const unlessDefault = (key: keyof typeof BACKFILL_DEFAULTS) =>
    options[key] === BACKFILL_DEFAULTS[key] ? undefined : options[key];

  const line = commandLine(session, "backfill", name, {
    ...(at ? { at } : { from: options.from, to: options.to ?? formatUtc(range.to) }),
    reprocess: onlyOwn || (staleBefore && options.reprocess === "all") ? undefined : unlessDefault("reprocess"),
    "stale-before": staleBefore,
    "max-active": unlessDefault("maxActive"),
    "max-runs": unlessDefault("maxRuns"),
    rate: options.rate,
    reverse: options.reverse,
    "depends-on-past": options.dependsOnPast,
    "no-wait": !options.wait,
    "ignore-unknown": options.ignoreUnknown && !states.some(({ status }) => status === "unknown"),
    "allow-different-jobs": options.allowDifferentJobs,
    yes: options.yes,
  });
  return [line, ...(options.var ?? []).map((assignment) => `--var ${variableWord(assignment)}`)].join(" ");
}
