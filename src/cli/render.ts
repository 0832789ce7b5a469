import { Document } from "yaml";
import { DOCUMENT_OPTIONS, yamlText } from "../output/yaml-text.ts";
import { asWritten, type DeclaredParameter } from "../schedule/schedule.ts";
import type { CommonOptions } from "./program.ts";
import { loadConfig, placements } from "./select.ts";
import type { Session } from "./session.ts";

const writtenAll = (parameters: ReadonlyMap<string, DeclaredParameter>) =>
  Object.fromEntries(parameters.entries().map(([key, parameter]) => [key, asWritten(parameter)]));

export function run(session: Session, { format }: CommonOptions): number {
  const rendered = placements(session, loadConfig(session)).map(({ project, schedule }) => ({
    project: project ?? null,
    name: schedule.name,
    description: schedule.description,
    cron: schedule.cron,
    timezone: schedule.timezone,
    ref: schedule.ref ?? null,
    active: schedule.active,
    variables: writtenAll(schedule.variables),
    inputs: writtenAll(schedule.inputs),
    date_input: schedule.dateInput,
  }));
  if (format === "json") session.terminal.json(rendered);
  else session.terminal.result(yamlText(new Document(rendered, DOCUMENT_OPTIONS)));
  return 0;
}
