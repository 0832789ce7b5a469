import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import { searchConfigFile } from "../config/find.ts";
import { UserError } from "../errors.ts";
import { readTextFile, writeNewFile } from "../text/file.ts";
import type { CommonOptions } from "./program.ts";
import { checkedProject } from "./select.ts";
import type { Session } from "./session.ts";

const template = (name: string): string =>
  readTextFile(join(dirname(findPackageJSON(import.meta.url) ?? ""), "ci", name));

export function run({ terminal, cwd }: Session, { config, project, format }: CommonOptions): number {
  const existing = config === undefined ? searchConfigFile(cwd) : undefined;
  if (existing)
    throw new UserError(`${existing.name} already exists, and is left as it is. Edit it, then run \`schedsync plan\`.`);

  const path = config ?? "schedules.yml";
  const starter = template("starter-schedules.yml");
  writeNewFile(
    path,
    project === undefined ? starter : starter.replace(/^# project: \S+/m, `project: ${checkedProject(project)}`),
  );
  terminal.info(
    `Wrote ${path}. Add these jobs to .gitlab-ci.yml, then run \`schedsync validate\` and \`schedsync plan\`.`,
  );

  const jobs = `${template("starter-job.yml")}\n${template("schedsync.yml")}`.trimEnd();
  if (format === "json") terminal.json({ path, jobs });
  else terminal.result(jobs);
  return 0;
}
