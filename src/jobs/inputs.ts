import type { YamlScalar } from "../yaml/node.ts";
import { child, type CiEntry, type CiNode, entriesOf, openness, textOf, written } from "./tree.ts";
import { isUnknown, type Unknown, unknown } from "./unknown.ts";

export const declaredInputs = (spec: CiNode | undefined): ReadonlyMap<string, CiEntry> =>
  entriesOf(written(spec, "inputs"));

export interface InputProblems {
  /** Given, but not in `spec:inputs`. */
  undeclared: string[];
  /** Required, but not given. */
  missing: string[];
}

/** Either kind makes GitLab refuse the file. */
export function inputProblems(spec: CiNode | undefined, given: readonly string[]): InputProblems {
  const declared = declaredInputs(spec);
  const isRequired = ({ value }: CiEntry) => !["default", "rules"].some((key) => entriesOf(value).has(key));
  return {
    // `spec:include` declares more inputs in other files.
    undeclared: written(spec, "include") ? [] : given.filter((name) => !declared.has(name)),
    missing: [...declared].filter(([name, entry]) => isRequired(entry) && !given.includes(name)).map(([name]) => name),
  };
}

export const hasProblems = ({ undeclared, missing }: InputProblems): boolean => undeclared.length + missing.length > 0;

/** The value of each input of a file, from the map of those given to it or else from its default. */
export function inputValues(spec: CiNode, given: CiNode | undefined): (name: string) => CiNode {
  return (name) => {
    const declared = declaredInputs(spec).get(name)?.value;
    const fallback = written(declared, "rules") ? undefined : written(declared, "default");
    return (
      child(given, name) ?? fallback ?? openness(declared) ?? unknown(`the value of the input ${name} is not known`)
    );
  };
}

function nodeFrom(value: unknown, at: YamlScalar, depth: number): CiNode {
  const { source, offset } = at;
  if (Array.isArray(value) && depth < 20) {
    return { kind: "list", items: value.map((item) => nodeFrom(item, at, depth + 1)), tag: undefined, source, offset };
  }
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") {
    return unknown(`the value of the input ${at.text} is not plain text, a number, a boolean or a list of them`);
  }
  return { ...at, value, text: String(value) };
}

/** GitLab reads the text of an input that is not a string as JSON. */
function typedInput(text: string, { key, value: declared }: CiEntry): CiNode {
  if ((textOf(written(declared, "type")) ?? "string") === "string") return nodeFrom(text, key, 0);
  try {
    return nodeFrom(JSON.parse(text), key, 0);
  } catch {
    return unknown(`the value of the input ${key.text} is not of its type`);
  }
}

/** A pipeline's inputs in the form that `include:inputs` has. */
export function pipelineInputs(spec: CiNode, inputs: ReadonlyMap<string, string | Unknown> | Unknown): CiNode {
  if (isUnknown(inputs)) return inputs;
  if (spec.kind !== "map" || written(spec, "include")) return unknown("spec:include declares inputs in another file");
  const entries = new Map<string, CiEntry>();
  for (const [name, entry] of declaredInputs(spec)) {
    const text = inputs.get(name);
    if (text !== undefined) entries.set(name, { ...entry, value: isUnknown(text) ? text : typedInput(text, entry) });
  }
  return { ...spec, entries };
}
