import { parse } from "yaml";
import { importCrontab } from "../../src/import/crontab/import.ts";
import { fileText } from "../../src/import/file.ts";

/** An import's file as data, with everything that it says. */
export function outcome(imported) {
  const text = fileText(imported, "text");
  const said = [...imported.leftOut, ...imported.notes].join("\n");
  return { text, said, file: parse(text), jobs: imported.jobs && parse(imported.jobs, { version: "1.1" }) };
}

export const crontab = (text, options = {}) =>
  outcome(importCrontab(text, { file: "crontab", system: false, now: Date.UTC(2025, 0, 1), ...options }));

/** What runs in a sandbox, leaving aside marks, owners and how a ref is spelt. */
export const behaviour = (projects) =>
  projects.map((project) =>
    project.schedules.map(({ id, description, cron, timezone, ref, active, variables, inputs }) => ({
      id,
      description: description.replace(/ \[schedsync:.*\]$/, ""),
      cron,
      timezone,
      ref: ref.replace("refs/heads/", ""),
      active,
      variables: Object.fromEntries(Object.entries(variables).filter(([key]) => key !== "SCHEDSYNC_ID")),
      inputs: { ...inputs },
    })),
  );
