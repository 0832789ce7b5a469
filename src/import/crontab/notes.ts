import { listSome, plural } from "../../text/words.ts";
import { holdsSecret } from "./command.ts";
import type { JobLine } from "./lines.ts";

const DEFAULT_CAP = 10;

export function commandNotes({ command, input, user, flags }: JobLine, secrets: readonly string[]): string[] {
  return [
    holdsSecret([command, ...(input ?? [])].join("\n"), secrets) &&
      "The command seems to hold a credential, and so does its job. Move it to a masked CI/CD variable before you commit.",
    input &&
      "cron ends a command at % and sends the rest to its standard input, and so does the job. If you meant a percent sign, write \\%.",
    !user && /^(root|www-data|nobody)[ \t]/.test(command) && "The command starts with a user's name. Pass --system.",
    flags && `The job has nothing like cron's option ${flags}.`,
  ].flatMap((note) => note || []);
}

export interface Traits extends Pick<JobLine, "user"> {
  name: string;
  zoneless: boolean;
  subHourly: boolean;
}

export function closingNotes(jobs: readonly Traits[]): string[] {
  const namesOf = (trait: "zoneless" | "subHourly") => jobs.filter((job) => job[trait]).map(({ name }) => name);
  const [zoneless, subHourly, count] = [namesOf("zoneless"), namesOf("subHourly"), jobs.length];
  const users = [...new Set(jobs.flatMap(({ user }) => user ?? []))];
  return [
    zoneless.length > 0 &&
      `Assumed UTC for ${listSome(zoneless)}. cron uses the machine's zone: if that is another, pass it as --timezone.`,
    users.length > 0 && `cron runs these as ${listSome(users)}. A job runs as its runner's or image's user.`,
    subHourly.length > 0 &&
      `GitLab may run ${listSome(subHourly)} less often than cron does: by default at most every 10 minutes when self-managed, every 5 on GitLab.com, and hourly on its Free plan.`,
    `GitLab allows ${DEFAULT_CAP} schedules in a project by default, inactive ones included.${count > DEFAULT_CAP ? ` This file has ${plural(count, "schedule")}: have the limit raised, or use several projects.` : ""}`,
    "The schedules start inactive, since cron still runs them. To cut over:",
    "  1. Add the jobs to .gitlab-ci.yml, with an image or runner that has what the commands need.",
    "  2. Run `schedsync validate`, which shows other jobs that a schedule would start, then `schedsync apply`.",
    "  3. Try one with `schedsync run NAME --wait`, remove its crontab line, set `active: true` and apply again.",
  ].flatMap((note) => note || []);
}
