import type { Finding } from "../errors.ts";
import { listSome, quote } from "../text/words.ts";
import type { Selection } from "./select.ts";

/** A finding about a job, which is reported once for all the schedules that it holds for. */
export interface JobProblem extends Omit<Finding, "message"> {
  /** Problems with the same code and subject are one. */
  subject: string;
  message: (schedules: string) => string;
}

export function unmetNeeds({ jobs, unseen }: Selection): JobProblem[] {
  if (unseen) return [];
  const possible = jobs.filter(({ verdict }) => verdict !== "skipped");
  const names = new Set(possible.map(({ name }) => name));
  // An unknown job may have a `parallel` that cannot be seen, and then it has other names.
  const vague = new Set(possible.filter(({ verdict }) => verdict === "unknown").map(({ name }) => name));
  const mayExist = (name: string) =>
    names.has(name) || name.includes("$[[") || vague.has(name.replace(/(: \[.*\]| \d+\/\d+)$/s, ""));
  return possible.flatMap(({ definition, verdict, needs = [] }) => {
    const unmet = verdict === "runs" ? needs.filter(({ job, optional }) => !optional && !mayExist(job)) : [];
    if (!unmet[0]) return [];
    // GitLab checks a job's own needs when it creates the pipeline, and not those of its rules.
    const { position, fromRule } = unmet[0];
    const effect = fromRule ? "it cannot wait for that" : "GitLab refuses the pipeline";
    return {
      subject: `${definition} ${position.line} ${position.column}`,
      severity: fromRule ? "warning" : "error",
      code: fromRule ? "rule-needs-unselected" : "needs-unselected",
      position,
      message: (schedules) =>
        `${quote(definition)} needs ${listSome(unmet.map(({ job }) => quote(job)))}, which does not run on ${schedules}, ` +
        `so ${effect}. Give both the same rules, or mark the need "optional: true".`,
    };
  });
}
