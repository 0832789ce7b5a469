import { FileError } from "../errors.ts";
import type { FileIdentity } from "../schedule/identity.ts";
import type { DeclaredSchedule } from "../schedule/schedule.ts";
import { didYouMean } from "../text/suggest.ts";
import { quote } from "../text/words.ts";
import type { YamlPath } from "../yaml/node.ts";
import { type Combination, createFill, declareSchedule } from "./declare.ts";
import type { Findings } from "./findings.ts";
import { type Layer, layerOf, mergeLayers, type TemplateLookup } from "./layers.ts";
import { MAX_SCHEDULES, tooManySchedules } from "./limits.ts";
import { listOf, type WrittenFile } from "./schema.ts";

const MAX_PARAMETERS = 2_000_000;

/** A key of `schedules`, before its matrix is expanded. */
interface Entry {
  key: string;
  /** The schedule as written, and its environment's entry for that key. */
  own: Layer[];
  merged: Layer;
}

const matrixSize = ({ fields }: Layer): number =>
  Object.values(fields.matrix?.value ?? {}).reduce((size, values) => size * values.length, 1);

function combinations({ fields }: Layer): Combination[] {
  return Object.entries(fields.matrix?.value ?? {}).reduce<Combination[]>(
    (partial, [key, values]) =>
      partial.flatMap((chosen) => values.map((value) => new Map(chosen).set(key, String(value)))),
    [new Map()],
  );
}

/** Counts first, so that an oversized matrix is never built. */
function refuseOversized(entries: readonly Entry[], findings: Findings): void {
  let [schedules, parameters] = [0, 0];
  for (const { key, merged } of entries) {
    const path = merged.fields.matrix?.path ?? ["schedules", key];
    const size = matrixSize(merged);
    schedules += size;
    parameters += size * (merged.variables.size + merged.inputs.size + merged.params.size);
    // NaN is an empty list beside a product that overflowed.
    if (!(size > 0)) findings.atKey(path, "A list in this matrix is empty, so it makes no schedule. Add a value.");
    else if (schedules > MAX_SCHEDULES) findings.atKey(path, tooManySchedules(schedules));
    else if (parameters > MAX_PARAMETERS)
      findings.atKey(path, "This passes the limit of 2,000,000 variables, inputs and params. Split the file.");
    else continue;
    throw new FileError(findings.all);
  }
}

function inEnvironment(
  { fields }: Layer,
  environment: string | undefined,
  known: readonly string[],
  findings: Findings,
): boolean {
  if (!fields.environments) return true;
  const { value, path } = fields.environments;
  const names = listOf(value);
  if (names.length === 0)
    findings.atKey(
      path,
      "This list is empty, so the schedule would be nowhere. Name an environment or remove the schedule.",
    );
  for (const [index, name] of names.entries()) {
    if (known.includes(name) || findings.isBroken(["environments"]) || findings.isBroken(["environments", name]))
      continue;
    findings.atValue(
      [...path, index],
      `There is no environment ${quote(name)}.${didYouMean(name, known) || " Add it under the top-level `environments`."}`,
    );
  }
  return environment === undefined || names.includes(environment);
}

/** The schedules of one environment: defaults, templates, the environment's defaults, the schedule, then its overrides. */
export function expandSchedules(
  written: WrittenFile,
  { environment, marker }: FileIdentity,
  templates: TemplateLookup,
  findings: Findings,
): DeclaredSchedule[] {
  const section = environment === undefined ? undefined : written.environments?.[environment];
  const sectionPath: YamlPath = ["environments", environment ?? ""];
  const defaults = layerOf(written.defaults, ["defaults"], findings);
  const sectionDefaults = layerOf(section?.defaults, [...sectionPath, "defaults"], findings);
  const overrides = new Map(
    Object.entries(section?.schedules ?? {}).map(([key, value]) => [
      key,
      layerOf(value, [...sectionPath, "schedules", key], findings),
    ]),
  );
  const stack = (own: readonly Layer[]): Layer => {
    const extended = [defaults, sectionDefaults, ...own].findLast((layer) => layer.fields.extends)?.fields.extends;
    return mergeLayers([defaults, ...templates(extended), sectionDefaults, ...own]);
  };

  const entries = Object.entries(written.schedules ?? {}).map(([key, value]): Entry => {
    const own = [layerOf(value, ["schedules", key], findings), overrides.get(key) ?? []].flat();
    return { key, own, merged: stack(own) };
  });
  refuseOversized(entries, findings);

  const environments = Object.keys(written.environments ?? {});
  const names = new Set<string>();
  const schedules = entries.flatMap(({ key, own, merged }) => {
    const path = ["schedules", key];
    names.add(key);
    return combinations(merged).flatMap((combination) => {
      const name = createFill(merged, combination, findings)(key, path);
      if (name === undefined) return [];
      const override = name === key ? undefined : overrides.get(name);
      if (override?.fields.matrix)
        findings.atKey(override.fields.matrix.path, `Set a matrix under the key as written, ${quote(key)}.`);
      const layer = override ? stack([...own, override]) : merged;
      const wanted = inEnvironment(layer, environment, environments, findings);
      names.add(name);
      return wanted ? declareSchedule({ name, path, layer, combination }, marker, findings) : [];
    });
  });

  for (const key of overrides.keys()) {
    if (names.has(key) || findings.full || findings.isBroken(["schedules", key])) continue;
    findings.atKey(
      [...sectionPath, "schedules", key],
      `There is no schedule ${quote(key)} to override.${didYouMean(key, names) || " Declare it under the top-level `schedules`."}`,
    );
  }
  return schedules;
}
