import { parseAllDocuments } from "yaml";

/** The CI configuration seeded for a ref, split from its `spec` header. Undefined if none was seeded. */
export function readCiConfig(project, ref) {
  const text = typeof project.ci === "string" ? project.ci : project.ci?.[ref];
  if (text === undefined) return undefined;
  const documents = parseAllDocuments(text);
  const syntaxError = documents.flatMap(({ errors }) => errors)[0]?.message;
  const spec = syntaxError || documents.length < 2 ? undefined : documents[0].toJS()?.spec;
  return { syntaxError, inputs: spec && (spec.inputs ?? {}), body: spec ? text.slice(documents[1].range[0]) : text };
}

export function configError({ syntaxError, inputs: declared }, given) {
  if (syntaxError) return syntaxError;
  const names = Object.keys(given);
  if (!declared) {
    return names.length > 0
      ? "Given inputs not defined in the `spec` section of the included configuration file"
      : undefined;
  }
  const unknown = names.filter((name) => !Object.hasOwn(declared, name));
  if (unknown.length > 0) return `unknown input arguments: ${unknown.join(", ")}`;
  const missing = Object.keys(declared).find((name) => !names.includes(name) && declared[name]?.default === undefined);
  return missing && `\`${missing}\` input: required value has not been provided`;
}

/** Lint takes no inputs, so it sees each one's default. */
export function mergedYaml({ inputs, body }) {
  return body.replace(/\$\[\[\s*inputs\.([\w-]+)\s*\]\]/g, (placeholder, name) => {
    const value = inputs?.[name]?.default ?? placeholder;
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}
