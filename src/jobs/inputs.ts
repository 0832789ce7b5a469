import type { YamlScalar } from "../yaml/node.ts";
import { type CiEntry, type CiNode, entriesOf, textOf, written } from "./tree.ts";
import { type Unknown, unknown } from "./unknown.ts";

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

/** The value that a file is given for an input, if any. */
export type Given = (name: string) => CiNode | undefined;

export function inputValue(spec: CiNode, name: string, given: Given): CiNode {
  const declared = declaredInputs(spec).get(name)?.value;
  const fallback = written(declared, "rules") ? undefined : written(declared, "default");
  return given(name) ?? fallback ?? unknown(`the value of the input ${name} is not known`);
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

/** A pipeline's input in the form that `include:inputs` has. */
export function pipelineInput(
  spec: CiNode | undefined,
  name: string,
  text: string | Unknown | undefined,
): CiNode | undefined {
  const entry = declaredInputs(spec).get(name);
  return typeof text === "string" ? entry && typedInput(text, entry) : text;
}
