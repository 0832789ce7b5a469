import { type Plan, summarize } from "../plan/plan.ts";
import { codeBlock } from "./escape.ts";
import { planText, summaryLine, type TextOptions } from "./plan-text.ts";
import { viewChange, type ViewOptions } from "./plan-view.ts";

/** A comment holds 1,000,000 characters. */
const MAX_MARKDOWN = 900_000;

export function planJson(plan: Plan, options: ViewOptions) {
  return {
    summary: summarize(plan),
    changes: plan.flatMap(({ path, changes }) => changes.map((change) => viewChange(path, change, options))),
    unmanaged: plan.flatMap(({ path, unmanaged }) =>
      unmanaged.map(({ id, description }) => ({ project: path, schedule_id: id, description })),
    ),
    issues: plan.flatMap(({ path, issues }) => issues.map((issue) => ({ project: path, ...issue }))),
  };
}

/** Everything from the file or from GitLab is inside one code block, and each such line is indented. */
export function planMarkdown(plan: Plan, options: TextOptions): string {
  const text = planText(plan, { ...options, paint: (_style, plain) => plain });
  const lines = text.slice(0, text.lastIndexOf("\n", MAX_MARKDOWN)).trimEnd().split("\n");
  // With the sign in the first column, GitLab colours the line.
  const diff = lines.map((line) => line.replace(/^ {2}([+-]) /, "$1   ").replace(/^ {2}~ /, "!   "));
  const cut = text.length > MAX_MARKDOWN ? ["", "The plan is too long for a comment. The job's log has the rest."] : [];
  return [`**${summaryLine(plan)}**`, "", codeBlock(diff, "diff"), ...cut].join("\n");
}
