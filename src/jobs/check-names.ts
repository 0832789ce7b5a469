import type { Finding } from "../errors.ts";
import { type DeclaredSchedule, declaredText, PIPELINE_NAME } from "../schedule/schedule.ts";
import { quote } from "../text/words.ts";
import { positionOf } from "../yaml/node.ts";
import type { PipelineNames } from "./names.ts";
import type { Selection } from "./select.ts";

export type Suggest = (word: string, candidates: Iterable<string>) => string;

export function checkUnusedNames(
  names: PipelineNames,
  schedules: readonly DeclaredSchedule[],
  suggest: Suggest,
): Finding[] {
  const given = schedules
    .filter(({ variables }) => variables.has(PIPELINE_NAME))
    .map(({ variables }) => declaredText(variables, PIPELINE_NAME));
  const set = new Set([...given, ...names.assigned]);
  // A value that is not in the file, or that refers to something else, may be any name.
  if (set.values().some((name) => name === undefined || name.includes("$"))) return [];
  const spare = [...set].filter((name) => name !== undefined).filter((name) => !names.compared.has(name));
  return [...names.compared]
    .filter(([name]) => !set.has(name))
    .map(([name, condition]) => ({
      severity: "warning",
      code: "pipeline-name-unused",
      message: `No schedule sets ${PIPELINE_NAME} to ${quote(name)}. Add a schedule for it, or correct or remove this condition.${suggest(name, spare)}`,
      position: positionOf(condition),
    }));
}

const CAUSES = {
  workflow: "workflow:rules lets no pipeline start for it. Add a rule there that matches it.",
  "no-jobs": "no job's rules, only or except select it. Add a rule that matches it to the jobs that it should run.",
  "edge-stages":
    "it selects jobs in .pre and .post only, for which GitLab creates no pipeline. Move one to another stage.",
};

export function checkRunsAJob(
  schedule: DeclaredSchedule,
  { refusal }: Selection,
  { compared }: PipelineNames,
  suggest: Suggest,
): Finding[] {
  if (refusal === undefined || refusal === "inputs") return [];
  const name = declaredText(schedule.variables, PIPELINE_NAME);
  const isStray = name !== undefined && compared.size > 0 && !compared.has(name) && refusal !== "edge-stages";
  const hint = isStray ? ` No rule names its ${PIPELINE_NAME}, ${quote(name)}.${suggest(name, compared.keys())}` : "";
  return [
    {
      severity: "error",
      code: "no-jobs",
      message: `${quote(schedule.name)} runs no job: ${CAUSES[refusal]}${hint}`,
      position: isStray ? schedule.locate("variables", PIPELINE_NAME) : schedule.locate(),
    },
  ];
}
