import { didYouMean } from "../text/suggest.ts";
import { quote } from "../text/words.ts";
import type { YamlPath } from "../yaml/node.ts";
import type { Findings } from "./findings.ts";
import { listOf, type WrittenFile, type WrittenParameter, type WrittenSchedule } from "./schema.ts";

/** A value with the place in the file that set it. */
export interface Setting<T> {
  value: T;
  path: YamlPath;
}

type MergedKey = "variables" | "inputs" | "params";
type Fields = { [Key in Exclude<keyof WrittenSchedule, MergedKey>]?: Setting<NonNullable<WrittenSchedule[Key]>> };

/** Defaults, a template, a schedule or an environment's override; or several of them merged. */
export interface Layer extends Record<MergedKey, ReadonlyMap<string, Setting<WrittenParameter>>> {
  fields: Fields;
  /** Some of it was malformed and is already reported, so what it lacks proves nothing. */
  broken: boolean;
}

const MAX_TEMPLATE_DEPTH = 50;
const NOTHING: ReadonlyMap<string, never> = new Map<string, never>();
const NEEDED_KEYS = ["cron", "extends", "params", "matrix"];

export function layerOf(written: WrittenSchedule | null | undefined, path: YamlPath, findings: Findings): Layer {
  const { variables, inputs, params, ...fields } = written ?? {};
  const settings = <T>(object: Record<string, T>, base: YamlPath) =>
    Object.entries(object).map(([key, value]) => [key, { value, path: [...base, key] }] as const);
  const group = (object: Record<string, WrittenParameter> | null | undefined, key: MergedKey) =>
    object ? new Map(settings(object, [...path, key])) : NOTHING;
  return {
    fields: Object.fromEntries(settings(fields, path)),
    variables: group(variables, "variables"),
    inputs: group(inputs, "inputs"),
    params: group(params, "params"),
    broken: findings.isBroken(path) || NEEDED_KEYS.some((key) => findings.isBroken([...path, key])),
  };
}

/** Later layers win; variables, inputs and params merge by key. */
export function mergeLayers(layers: readonly Layer[]): Layer {
  const group = (key: MergedKey) => {
    const maps = layers.map((layer) => layer[key]).filter((map) => map.size > 0);
    return maps.length > 1 ? new Map(maps.flatMap((map) => [...map])) : (maps[0] ?? NOTHING);
  };
  return {
    fields: Object.assign({}, ...layers.map((layer) => layer.fields)),
    variables: group("variables"),
    inputs: group("inputs"),
    params: group("params"),
    broken: layers.some((layer) => layer.broken),
  };
}

export type TemplateLookup = (names: Fields["extends"]) => Layer[];

/** Resolves `extends`. Each template is merged once, and all are checked whether or not they are used. */
export function readTemplates(written: WrittenFile, findings: Findings): TemplateLookup {
  const templates = new Map(Object.entries(written.templates ?? {}));
  const merged = new Map<string, Layer>();
  const broken: Layer = { ...mergeLayers([]), broken: true };

  function resolve(name: string, from: YamlPath, trail: readonly string[]): Layer {
    const refuse = (message: string) => (findings.atValue(from, message), broken);
    if (findings.full || findings.isBroken(["templates", name])) return broken;
    if (!templates.has(name))
      return refuse(
        `There is no template ${quote(name)}.${didYouMean(name, templates.keys()) || " Add it under `templates`."}`,
      );
    if (trail.includes(name))
      return refuse(`Templates extend each other in a cycle: ${[...trail, name].join(" → ")}. Remove one \`extends\`.`);
    if (trail.length > MAX_TEMPLATE_DEPTH)
      return refuse(`Templates are nested more than ${MAX_TEMPLATE_DEPTH} deep. Flatten them.`);
    return merged.getOrInsertComputed(name, () => {
      const own = layerOf(templates.get(name), ["templates", name], findings);
      return mergeLayers([...lookUp(own.fields.extends, [...trail, name]), own]);
    });
  }

  function lookUp(names: Fields["extends"], trail: readonly string[] = []): Layer[] {
    return names ? listOf(names.value).map((name, index) => resolve(name, [...names.path, index], trail)) : [];
  }

  for (const name of templates.keys()) resolve(name, ["templates", name], []);
  return lookUp;
}
