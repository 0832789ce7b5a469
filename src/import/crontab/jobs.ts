import { Document, Scalar } from "yaml";
import { shellWord } from "../../output/escape.ts";
import { PIPELINE_NAME } from "../../schedule/schedule.ts";
import { DOCUMENT_OPTIONS, yamlText } from "../../output/yaml-text.ts";
import type { JobLine } from "./lines.ts";

export interface Job extends Pick<JobLine, "command" | "input"> {
  name: string;
  /** Undefined for /bin/sh. */
  shell: string | undefined;
}

/**
 * A runner's shell has `errexit` and `pipefail` on, and cron's has not: it would stop at the first failure in `a; b` and
 * overlook one in `a && b`. So anything but a single command gets a shell of its own.
 */
const needsOwnShell = (command: string) => /[;|]|(?<![<>])&|^!|\\$/.test(command);

function script({ command, input, shell }: Job): string {
  if (!input && !shell && !needsOwnShell(command)) return command;
  const program = shellWord(shell ?? "sh");
  // A here-document leaves the command's own quotes as they were typed.
  if (!input && command.includes("'") && !command.endsWith("\\")) return `${program} <<'EOF'\n${command}\nEOF\n`;
  const run = `${program} -c ${shellWord(command)}`;
  return input?.length ? `printf '%s\\n' ${input.map(shellWord).join(" ")} | ${run}` : run;
}

/** The prefix keeps a job's name clear of GitLab's keywords, such as `cache` and `pages`. */
export function jobsText(jobs: readonly Job[]): string {
  return jobs
    .map((job) => {
      const rules = [{ if: `$CI_PIPELINE_SOURCE == "schedule" && $${PIPELINE_NAME} == "${job.name}"` }];
      const line = new Scalar(script(job));
      if (line.value.includes("\n")) line.type = Scalar.BLOCK_LITERAL;
      return yamlText(new Document({ [`cron_${job.name}`]: { rules, script: [line] } }, DOCUMENT_OPTIONS));
    })
    .join("\n\n");
}
