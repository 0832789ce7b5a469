import { Document, isMap, isScalar, Scalar, visit } from "yaml";
import { parseConfigs } from "../config/load.ts";
import { UserError } from "../errors.ts";
import { printable } from "../output/escape.ts";
import { asWritten, declaredText, PIPELINE_NAME } from "../schedule/schedule.ts";
import { BUILT_IN, type Defaults, sharedSettings } from "./defaults.ts";
import { type Entry, type Imported, refusalOf } from "./draft.ts";
import { DOCUMENT_OPTIONS, escapeUnseen, yamlText } from "../output/yaml-text.ts";

const unlessEmpty = <T>(map: Map<string, T>) => (map.size > 0 ? map : undefined);
const unless = <T>(value: T, implied: T) => (value === implied ? undefined : value);

/** The settings that `base` does not give already. */
function beyond(base: Defaults, settings: Defaults) {
  const parameters = (group: "variables" | "inputs") =>
    new Map([...settings[group]].flatMap(([key, value]) => (base[group].has(key) ? [] : [[key, asWritten(value)]])));
  return {
    timezone: unless(settings.timezone, base.timezone),
    ref: unless(settings.ref, base.ref),
    active: unless(settings.active, base.active),
    variables: unlessEmpty(parameters("variables")),
    inputs: unlessEmpty(parameters("inputs")),
  };
}

function writtenEntry(entry: Entry, defaults: Defaults, { marker }: Imported) {
  const own = beyond(defaults, entry);
  const variables = new Map(own.variables);
  if (!entry.variables.has(PIPELINE_NAME)) variables.set(PIPELINE_NAME, null);
  else if (marker !== "description" && declaredText(entry.variables, PIPELINE_NAME) === entry.name) {
    if (typeof variables.get(PIPELINE_NAME) === "string") variables.delete(PIPELINE_NAME);
  }
  return {
    description: unless(entry.description, entry.name),
    cron: entry.cron,
    projects: entry.projects,
    ...own,
    variables: unlessEmpty(variables),
  };
}

function toDocument(imported: Imported): Document {
  const { target, scope, environment, marker, schedules, templates = [] } = imported;
  const defaults = sharedSettings([...templates, ...schedules]);
  const lifted = beyond(BUILT_IN, defaults);
  const section = (entries: readonly Entry[]) =>
    new Map(entries.map((entry) => [entry.name, writtenEntry(entry, defaults, imported)]));
  const document = new Document(
    {
      [typeof target === "string" ? "project" : "projects"]: target,
      scope,
      marker: unless(marker, "variable"),
      defaults: Object.values(lifted).some((value) => value !== undefined) ? lifted : undefined,
      templates: unlessEmpty(section(templates)),
      schedules: section(schedules),
      environments: environment && new Map([[environment, {}]]),
    },
    DOCUMENT_OPTIONS,
  );
  visit(document, {
    Scalar(role, node) {
      if (role !== "key" && typeof node.value === "string") node.value = node.value.replaceAll("${{", () => "$${{");
    },
  });
  return document;
}

/** Blank lines between sections and schedules, crons in quotes, and each parameter on one line. */
function layOut(document: Document, { schedules, leftOut }: Imported): void {
  const comments = new Map<unknown, string | undefined>(schedules.map(({ name, comment }) => [name, comment]));
  visit(document, {
    Pair(index, { key, value }, ancestors) {
      if (!isScalar(key)) return undefined;
      const path = ancestors.flatMap((node) => ("key" in node ? String(node.key) : []));
      const [section, depth] = [path[0], path.length];
      if (depth <= 1 && section !== "defaults") key.spaceBefore = index !== 0 && isMap(value);
      const comment = depth === 1 && section === "schedules" && comments.get(key.value);
      if (comment) key.commentBefore = ` ${printable(comment)}`;
      if (depth === 2 && key.value === "cron" && isScalar(value)) value.type = Scalar.QUOTE_DOUBLE;
      if (depth < (section === "defaults" ? 2 : 3)) return undefined;
      if (isMap(value)) value.flow = true;
      return visit.SKIP;
    },
  });
  if (leftOut.length > 0) document.commentBefore = leftOut.map((line) => ` ${printable(line)}`).join("\n");
}

/** The text of a schedules.yml, which is known to load. JSON is YAML too, but has no room for the comments. */
export function fileText(imported: Imported, format: string): string {
  const document = toDocument(imported);
  layOut(document, imported);
  const text = format === "json" ? escapeUnseen(JSON.stringify(document, undefined, 2)) : yamlText(document);
  const refusal = refusalOf(() => parseConfigs(text, "result"));
  if (refusal) throw new UserError(`Nothing was written, since the result is not a valid schedules file:\n${refusal}`);
  return text;
}
