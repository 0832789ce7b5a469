import { resolveZone } from "../../cron/zone.ts";
import { UserError } from "../../errors.ts";
import { type DeclaredParameter, PIPELINE_NAME } from "../../schedule/schedule.ts";
import { looksSecret } from "../../schedule/secret.ts";
import { keyMistake, literal } from "../draft.ts";
import { createNamer } from "../names.ts";
import type { Assignment } from "./lines.ts";

const NO_MAIL =
  "GitLab does not mail a job's output. For mail on failure, use Settings > Integrations > Pipeline status emails.";
const CRON_ONLY = "It only has a meaning for cron.";

/** Variables that do not become a schedule's, and why. */
const NOT_CARRIED = new Map([
  ...["MAILTO", "MAILFROM", "CONTENT_TYPE", "CONTENT_TRANSFER_ENCODING"].map((key) => [key, NO_MAIL] as const),
  ...["MLS_LEVEL", "XDG_SESSION_CLASS", "LOGNAME"].map((key) => [key, CRON_ONLY] as const),
  ["RANDOM_DELAY", "To spread the starts, write H as a cron's minute."],
  ["PATH", "As a pipeline variable it would replace the runner's own. If a job needs it, export it in its script."],
  ["HOME", "A job starts in the project's checkout, with the runner's HOME. Check the commands' paths."],
  [PIPELINE_NAME, "The jobs are selected by it, so it holds the schedule's name. Rename yours."],
]);

/** The values to look for in the other lines. A short one, as in `USE_TOKEN=1`, would be found everywhere. */
export const secretValues = (assignments: readonly Assignment[]): string[] => [
  ...new Set(assignments.flatMap(({ key, value }) => (value.length >= 6 && looksSecret(key, value) ? value : []))),
];

/** What the variable lines so far have set. Each job takes the state at its own line. */
export class CronEnvironment {
  readonly variables = new Map<string, DeclaredParameter>();
  timezone: string | undefined;
  shell: string | undefined;
  readonly #names = new Map<string, string>();
  readonly #freeName = createNamer();
  readonly #secrets: readonly string[];

  constructor(secrets: readonly string[]) {
    this.#secrets = secrets;
  }

  /** Returns what the user should be told. */
  assign({ key, value }: Assignment): { note?: string; leftOut?: string } {
    const reason = NOT_CARRIED.get(key);
    if (reason) return { leftOut: `${key}: ${reason}` };
    if (key === "CRON_TZ") {
      if (value) resolveZone(value);
      this.timezone = value || undefined;
      return {};
    }
    if (key === "SHELL") {
      this.shell = /^$|(^|\/)sh$/.test(value) ? undefined : value;
      return this.shell ? { note: "The jobs below run their commands with this SHELL. Their image must have it." } : {};
    }
    const mistake = keyMistake(key);
    if (mistake) throw new UserError(mistake);
    const secret = looksSecret(key, value) || this.#secrets.some((known) => value.includes(known));
    return { note: value && secret ? this.#hide(key, value) : this.#set(key, value) };
  }

  #set(key: string, value: string): string | undefined {
    const escaped = value.replaceAll("$", () => "$$");
    this.variables.set(key, literal(escaped));
    if (key === "TZ") return "TZ sets the commands' zone, not the schedules'. For those, use CRON_TZ or --timezone.";
    return escaped === value
      ? undefined
      : `GitLab expands $ in a value and cron does not, so ${key} has $$ for each $.`;
  }

  #hide(key: string, value: string): string {
    // GITLAB_TOKEN and its kind are set where `apply` runs, to values that must not end up in a schedule.
    const wanted = /^(\d|GITLAB_|CI_|PWD$)/.test(key) ? `CRON_${key}` : key;
    const name = this.#names.getOrInsertComputed(`${key}=${value}`, () => this.#freeName(wanted));
    this.variables.set(key, { source: "env", name, type: "env_var" });
    const dollars = value.includes("$") ? ", with each $ doubled, since GitLab expands it" : "";
    return `${key} looks secret, so the file has { env: ${name} }. Set ${name} where \`apply\` runs${dollars}.`;
  }
}
