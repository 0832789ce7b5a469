import type { Finding } from "../errors.ts";
import type { DeclaredSchedule } from "../schedule/schedule.ts";
import { didYouMean } from "../text/suggest.ts";
import { listSome, quote } from "../text/words.ts";
import { declaredInputs, inputProblems } from "./inputs.ts";
import type { CiConfig } from "./resolve.ts";

/** GitLab saves a schedule with any inputs, and then fails each of its pipelines. */
export function checkInputs({ main, merged }: CiConfig, schedule: DeclaredSchedule): Finding[] {
  if (merged) return [];
  const { name, dateInput, locate } = schedule;
  const { undeclared, missing } = inputProblems(main.spec, [...schedule.inputs.keys()]);
  const findings: Finding[] = [];
  const add = (code: string, path: string[], message: string) =>
    findings.push({ severity: "error", code, message, position: locate(...path) });
  const lacks = (inputs: string[], fails: string) =>
    `${quote(name)} passes ${listSome(inputs.map(quote))}, which spec:inputs in ${main.name} lacks, so ${fails}. ` +
    `Declare it there or remove it here.${didYouMean(inputs[0] ?? "", declaredInputs(main.spec).keys())}`;

  if (undeclared[0] !== undefined)
    add("input-undeclared", ["inputs", undeclared[0]], lacks(undeclared, "its pipelines fail"));
  if (
    dateInput !== undefined &&
    !undeclared.includes(dateInput) &&
    inputProblems(main.spec, [dateInput]).undeclared.length > 0
  ) {
    add("date-input-undeclared", ["date_input"], lacks([dateInput], "its backfills fail"));
  }
  if (missing.length > 0) {
    add(
      "input-missing",
      ["inputs"],
      `${quote(name)} does not pass ${listSome(missing.map(quote))}, which spec:inputs in ${main.name} requires, so its ` +
        "pipelines fail. Add it to the schedule's inputs, or give it a default there.",
    );
  }
  return findings;
}
