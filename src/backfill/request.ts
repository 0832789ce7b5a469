import { variableKeyMistake } from "../config/check.ts";
import { formatUtc } from "../cron/time.ts";
import { UserError } from "../errors.ts";
import type { PipelineRequest } from "../gitlab/pipelines.ts";
import { resolveParameter } from "../plan/diff.ts";
import { TICK_VARIABLE } from "../runs/run.ts";
import type { Subject } from "../runs/subject.ts";
import { type FileIdentity, ID_VARIABLE, markedDescription } from "../schedule/identity.ts";
import type { ParameterGroup, ParameterValue } from "../schedule/schedule.ts";
import { Secret } from "../schedule/secret.ts";
import { quote } from "../text/words.ts";

type Secrets = (name: string) => Secret | undefined;

const plain = (value: ParameterValue["value"]): ParameterValue => ({ value, type: "env_var" });

/** `--var KEY=VALUE`. The shell may have put a secret there. */
export function readExtraVariables(assignments: readonly string[]): Map<string, Secret> {
  return new Map(
    assignments.map((assignment) => {
      const [key = "", value] = assignment.split(/=(.*)/s);
      if (value === undefined) throw new UserError("--var takes KEY=VALUE, with an equals sign.");
      const mistake =
        key === TICK_VARIABLE ? `${key} is set to each tick. Use --at to name an instant.` : variableKeyMistake(key);
      if (mistake) throw new UserError(`--var: ${mistake}`);
      return [key, new Secret(value)];
    }),
  );
}

/** `keep` and `env` values come from the live schedule where there is one. None may be missing. */
function resolveGroup(group: ParameterGroup, { declared, live }: Subject, secret: Secrets, given: ReadonlySet<string>) {
  const resolved = new Map<string, ParameterValue>();
  for (const [key, parameter] of declared[group]) {
    if (given.has(key)) continue;
    const stored = parameter.source === "file" ? undefined : live?.[group]?.get(key);
    const unreadable = parameter.source !== "file" && live !== undefined && !live[group];
    const value = stored ?? resolveParameter(parameter, secret);
    if (value) {
      resolved.set(key, value);
      continue;
    }
    const fix =
      parameter.source === "env"
        ? `Set the environment variable ${parameter.name}.`
        : "Apply the file, and set it on the schedule in GitLab.";
    throw new UserError(
      `${quote(declared.name)} has no value for ${key}, so its pipelines would be half-configured. ${unreadable ? "This token cannot read the schedule's values; use a Maintainer's." : fix}`,
    );
  }
  return resolved;
}

/** What to send for each tick, so that the CI rules see a scheduled pipeline of that time. */
export function createRequests(
  file: FileIdentity,
  subject: Subject,
  extra: ReadonlyMap<string, Secret>,
  secret: Secrets,
): (tick: number) => PipelineRequest {
  const { declared, id, inputsOnly } = subject;
  const { name, description, dateInput, ref } = declared;
  if (inputsOnly && dateInput === undefined) {
    throw new UserError(
      `${quote(name)} has no variables, so only an input can tell its pipelines their date. Add \`date_input\`, naming an input of spec:inputs.`,
    );
  }
  const variables = new Map([
    ...resolveGroup("variables", subject, secret, new Set(extra.keys())),
    ["CI_PIPELINE_SOURCE", plain("schedule")],
    ["CI_PIPELINE_SCHEDULE_DESCRIPTION", plain(markedDescription(file, name, description))],
    ...extra.entries().map(([key, value]) => [key, plain(value)] as const),
    [ID_VARIABLE, plain(id)],
    ["SCHEDSYNC_BACKFILL", plain("true")],
  ]);
  const inputs = resolveGroup("inputs", subject, secret, new Set(dateInput === undefined ? [] : [dateInput]));

  return (tick) => ({
    ref,
    variables: inputsOnly ? new Map() : new Map(variables).set(TICK_VARIABLE, plain(formatUtc(tick))),
    inputs: dateInput === undefined ? inputs : new Map(inputs).set(dateInput, plain(formatUtc(tick))),
  });
}
