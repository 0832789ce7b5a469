import { normalizeCron } from "../cron/cron.ts";
import type { FileIdentity } from "../schedule/identity.ts";
import {
  type DeclaredParameter,
  type DeclaredSchedule,
  type ParameterGroup,
  PIPELINE_NAME,
  type Value,
} from "../schedule/schedule.ts";
import { quote } from "../text/words.ts";
import { keyPosition, valuePosition, type YamlPath } from "../yaml/node.ts";
import type { Findings } from "./findings.ts";
import type { Layer, Setting } from "./layers.ts";
import { createInterpolator } from "./placeholders.ts";
import { listOf, type WrittenParameter } from "./schema.ts";

/** One value from each list of a matrix. */
export type Combination = ReadonlyMap<string, string>;

/** Fills the placeholders of text found at a path. Undefined means that it failed, and was reported. */
export type Fill = (text: unknown, path: YamlPath) => string | undefined;

const ACTIVE = new Map<string, DeclaredSchedule["active"]>([
  ...["true", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "no", "off"].map((word) => [word, false] as const),
  ["keep", "keep"],
]);

export function createFill(layer: Layer, combination: Combination, findings: Findings): Fill {
  let interpolate: ((text: string) => string) | undefined;
  const params = () =>
    layer.params
      .entries()
      .flatMap(([key, { value }]) => (value === null ? [] : [[key, `${value as string}`] as const]));
  return (value, path) => {
    const text = String(value);
    if (!text.includes("${{")) return text;
    const fill = (interpolate ??= createInterpolator(new Map([...params(), ...combination])));
    return layer.broken
      ? undefined
      : findings.attempt(
          () => valuePosition(findings.root, path),
          () => fill(text),
        );
  };
}

function fillValue(value: unknown, path: YamlPath, fill: Fill): unknown {
  if (Array.isArray(value)) return value.map((item) => fillValue(item, path, fill));
  if (typeof value === "string") return fill(value, path) ?? "";
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillValue(item, path, fill)]));
}

function declareParameter(
  group: ParameterGroup,
  { value: written, path }: Setting<NonNullable<WrittenParameter>>,
  fill: Fill,
  findings: Findings,
): DeclaredParameter {
  const typed = (value: Value) =>
    group === "variables" ? (fill(value, path) ?? "") : (fillValue(value, path, fill) as Value);
  if (typeof written !== "object" || Array.isArray(written))
    return { source: "file", value: typed(written), type: "env_var" };

  const { value, env, keep, type = "env_var" } = { value: undefined, type: undefined, ...written };
  const sources = ["value", "env", "keep"];
  if (
    sources.filter((key) => key in written).length !== 1 &&
    !sources.some((key) => findings.isBroken([...path, key]))
  ) {
    const keys = group === "variables" ? "`value`, `env` and `keep`" : "`env` and `keep`";
    findings.atKey(path, `${quote(String(path.at(-1)))} needs exactly one of ${keys}.`);
  }
  if (keep) return { source: "keep" };
  if (env === undefined) return { source: "file", value: typed(value ?? ""), type };
  const name = fill(env, [...path, "env"]);
  if (name !== undefined && !/^[A-Za-z_]\w*$/.test(name)) {
    findings.atValue(
      [...path, "env"],
      "`env` takes the name of an environment variable, without a $ and not its value.",
    );
  }
  return { source: "env", name: name ?? "", type };
}

function declareGroup(group: ParameterGroup, layer: Layer, fill: Fill, findings: Findings) {
  const declared = new Map<string, DeclaredParameter>();
  const dropped = new Set<string>();
  for (const [key, { value, path }] of layer[group]) {
    if (value === null) dropped.add(key);
    else declared.set(key, declareParameter(group, { value, path }, fill, findings));
  }
  return { declared, dropped };
}

interface Draft {
  name: string;
  /** Where the schedule is declared. */
  path: YamlPath;
  layer: Layer;
  combination: Combination;
}

/** A schedule from its merged layers. */
export function declareSchedule(
  { name, path, layer, combination }: Draft,
  marker: FileIdentity["marker"],
  findings: Findings,
): DeclaredSchedule {
  const fill = createFill(layer, combination, findings);
  const { fields } = layer;
  const text = (setting: Setting<unknown> | undefined) => setting && fill(setting.value, setting.path);
  const texts = (setting: typeof fields.projects) =>
    setting && listOf(setting.value).flatMap((item) => fill(item, setting.path) ?? []);

  const variables = declareGroup("variables", layer, fill, findings);
  const inputs = declareGroup("inputs", layer, fill, findings);
  const named = marker === "description" || layer.variables.has(PIPELINE_NAME);

  const active = ACTIVE.get(text(fields.active)?.toLowerCase() ?? "true");
  if (fields.active && active === undefined)
    findings.atValue(fields.active.path, '"active" must be true, false or keep.');
  if (!fields.cron && !layer.broken)
    findings.atKey(path, `${quote(name)} has no cron. Add one, such as cron: "0 2 * * *".`);
  const cron = text(fields.cron);

  return {
    name,
    description: text(fields.description) ?? name,
    // A stand-in lets the other keys be checked; the missing cron is already reported.
    cron: normalizeCron(cron ?? "@daily"),
    timezone: text(fields.timezone) ?? "UTC",
    ref: text(fields.ref),
    active: active ?? true,
    renamedFrom: texts(fields.renamed_from) ?? [],
    variables: named
      ? variables.declared
      : new Map([[PIPELINE_NAME, { source: "file", value: name, type: "env_var" }], ...variables.declared]),
    inputs: inputs.declared,
    dropped: { variables: variables.dropped, inputs: inputs.dropped },
    dateInput: text(fields.date_input),
    projects: texts(fields.projects),
    locate: (key = "", entry = "") => {
      const setting: Setting<unknown> | undefined =
        key === "variables" || key === "inputs" ? layer[key].get(entry) : Reflect.get(fields, key);
      return setting ? valuePosition(findings.root, setting.path) : keyPosition(findings.root, path);
    },
  };
}
