import { UserError } from "../errors.ts";
import { planJson } from "../output/plan-formats.ts";
import { failsApply, isRefused } from "../plan/plan.ts";
import { applyPlan, type Outcome } from "../sync/apply.ts";
import { listSome, plural } from "../text/words.ts";
import { makePlan, type PlanRequest, reportIssues, textWithout } from "./planning.ts";
import type { Session } from "./session.ts";

const DONE = { create: "created", update: "updated", delete: "deleted" };

function outcomeSummary(outcomes: readonly Outcome[], refused: number): string {
  const done = Object.entries(DONE).map(
    ([action, verb]) =>
      `${outcomes.filter(({ change, result }) => result === "done" && change.action === action).length} ${verb}`,
  );
  const undone = (result: Outcome["result"], label: string) => {
    const names = outcomes.filter((outcome) => outcome.result === result).map(({ change }) => change.name);
    return names.length > 0 ? `${names.length} ${label}: ${listSome(names)}.` : [];
  };
  const rest = [
    undone("failed", "failed"),
    undone("skipped", "not begun"),
    refused > 0 ? `${plural(refused, "project")} left untouched.` : [],
  ].flat();
  return [
    `Applied: ${done.join(", ")}.`,
    ...rest,
    ...(rest.length > 0 ? ["Run the command again to finish."] : []),
  ].join(" ");
}

/** Shows a plan, asks, and carries it out: the body of `apply` and of `destroy`. */
export async function converge(
  session: Session,
  request: Omit<PlanRequest, "asWriter">,
  yes: boolean | undefined,
): Promise<number> {
  const { terminal } = session;
  const { gitlab, config, options } = request;
  const planned = await makePlan(session, { ...request, asWriter: true });
  const { plan, view, caller } = planned;
  if (config.runAs && config.runAs.toLowerCase() !== caller.username.toLowerCase()) {
    throw new UserError(
      `The file says \`run_as: ${config.runAs}\`, but this token is @${caller.username}'s. Apply with that user's token.`,
    );
  }

  const json = options.format === "json";
  if (json) terminal.message(textWithout({ ...planned, view: { ...view, paint: (_style, text) => text } }, failsApply));
  else terminal.result(textWithout(planned, failsApply));
  reportIssues(session, plan, failsApply);

  const ready = plan.filter((project) => !isRefused(project) && project.changes.length > 0);
  const refused = plan.filter(isRefused).length;
  let outcomes: Outcome[] = [];
  if (ready.length > 0) {
    const declined = await session.confirm(
      `Make ${plural(ready.flatMap(({ changes }) => changes).length, "change")}?`,
      yes,
    );
    if (declined) return declined;
    // The question may have been open for hours, and a create from a stale plan would be a duplicate.
    const fresh = yes ? planned : await makePlan(session, { ...request, asWriter: true });
    if (fresh !== planned && JSON.stringify(planJson(fresh.plan, view)) !== JSON.stringify(planJson(plan, view))) {
      throw new UserError(
        "GitLab's schedules changed while the question was open, so nothing was done. Run the command again.",
      );
    }
    session.writing = true;
    const toApply = fresh.plan.filter((project) => !isRefused(project));
    outcomes = await applyPlan(gitlab, toApply, session.stop, ({ project, change, message }) =>
      terminal.info(
        message
          ? `${project}: could not ${change.action} ${change.name}. ${message}`
          : `${project}: ${DONE[change.action]} ${change.name}`,
      ),
    );
    (json ? terminal.info : (line: string) => terminal.result(line))(outcomeSummary(outcomes, refused));
  }
  if (json) {
    const results = outcomes.map(({ project, change: { action, name }, result, message }) => ({
      action,
      project,
      name,
      result,
      message,
    }));
    terminal.json({ ...planJson(plan, view), results });
  }
  return refused > 0 || outcomes.some(({ result }) => result !== "done") ? 1 : 0;
}
