import type { PipelineRequest } from "../gitlab/pipelines.ts";
import { childrenWithoutDate, compareJobs, mayDiffer } from "../jobs/compare.ts";
import { mayNamePipelines } from "../jobs/load.ts";
import { backfillPipeline, declaredPipeline } from "../jobs/pipeline.ts";
import { selectJobs } from "../jobs/select.ts";
import type { Ci } from "../jobs/source.ts";
import type { Subject } from "../runs/subject.ts";
import { type ParameterValue, revealText } from "../schedule/schedule.ts";
import { Secret } from "../schedule/secret.ts";
import { listSome } from "../text/words.ts";

export interface JobCheck {
  warnings: string[];
  /** Set when the backfill would certainly run other jobs than the schedule does. */
  refusal: string | undefined;
  /** `workflow:name` may give a pipeline of ours a name that is not ours. */
  autoNamed: boolean;
}

/** `env` and `keep` values are unknown on the schedule's side, so they are on this side too. */
const texts = (parameters: ReadonlyMap<string, ParameterValue>, typed?: ReadonlyMap<string, unknown>) =>
  new Map(
    [...parameters].map(([key, parameter]) => [
      key,
      parameter.value instanceof Secret && !typed?.has(key) ? undefined : revealText(parameter),
    ]),
  );

/** `extra` holds the keys given with `--var`. */
export function checkJobs(
  ci: Ci | undefined,
  { declared, inputsOnly }: Subject,
  request: PipelineRequest,
  extra: ReadonlyMap<string, unknown>,
): JobCheck {
  if (!ci) {
    return {
      warnings: [
        "The CI configuration could not be read, so it is unknown whether these pipelines run the schedule's jobs.",
      ],
      refusal: undefined,
      autoNamed: true,
    };
  }
  const { config, checkout } = ci;
  const sent = { ref: request.ref, variables: texts(request.variables, extra), inputs: texts(request.inputs) };
  const selection = selectJobs(config, backfillPipeline(sent, checkout));
  const scheduled = selectJobs(config, declaredPipeline(declared, checkout));
  const { gained, lost } = compareJobs(scheduled, selection);
  const doubtful = mayDiffer(scheduled, selection);

  const differences = [
    lost.length > 0 && `leave out ${listSome(lost, 20)}`,
    gained.length > 0 && `also run ${listSome(gained, 20)}`,
  ].filter(Boolean);
  const cause = inputsOnly
    ? 'With no variables, rules see the source "api"; select the jobs by an input instead.'
    : "`only` and `except` see the real source, api; use `rules:if` instead.";
  const children = inputsOnly ? [] : childrenWithoutDate(selection);
  return {
    refusal:
      differences.length > 0
        ? `Unlike the schedule, these pipelines would ${differences.join(" and ")}. ${cause} To go on anyway, pass --allow-different-jobs.`
        : undefined,
    warnings: [
      doubtful.length > 0 && `These pipelines and the schedule's may differ in ${listSome(doubtful)}. ${cause}`,
      children.length > 0 &&
        `The child pipelines of ${listSome(children)} would not get the date. Set \`trigger:forward:pipeline_variables: true\` there.`,
    ].filter((warning) => warning !== false),
    autoNamed: mayNamePipelines(config),
  };
}
