import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { BACKFILL_DEFAULTS } from "./defaults.ts";
import type { Session } from "./session.ts";

export interface CommonOptions {
  config?: string;
  env?: string;
  project?: string;
  url?: string;
  caFile?: string;
  concurrency: number;
  timeout: number;
  format: string;
  verbose?: boolean;
}

/** Commands are loaded on use, so that `--help` and each command pay only for their own code. */
export type LoadCommand = () => Promise<{
  /** Returns the exit code. Each command declares the options that it is given below. */
  run: (session: Session, options: never, names: string[]) => number | Promise<number>;
}>;

const whole = (most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
};

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function createProgram(
  execute: (load: LoadCommand, options: CommonOptions, names: string[]) => Promise<void>,
): Command {
  const program = new Command("schedsync")
    .description("GitLab pipeline schedules as code, with backfill.")
    .version(manifest.version)
    .option("-c, --config <file>", "the schedules file (default: schedules.yml, here or above)")
    .option("--env <name>", "the environment, in a file that has environments")
    .option("--project <path>", "the project, or one of the file's projects")
    .option("--url <url>", "the GitLab server (default: GITLAB_URL)")
    .option("--ca-file <file>", "a CA certificate to trust as well")
    .option("--concurrency <n>", "requests in flight", whole(256), 16)
    .option("--timeout <seconds>", "time allowed for one request", whole(600), 20)
    .option("--format <format>", "text or json", "text")
    .option("--verbose", "log each request's method, path, status and time")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", "\nThe token comes from GITLAB_TOKEN.\n\nExample:\n  schedsync init && schedsync plan");

  const command = (usage: string, summary: string, example: string, load: LoadCommand, formats: string[] = []) =>
    program
      .command(usage)
      .description(summary)
      .addHelpText("after", formats.map((format) => `\n--format also takes ${format}.`).join(""))
      .addHelpText("after", `\nExample:\n  schedsync ${example}`)
      .action(function (this: Command) {
        const options: CommonOptions = this.optsWithGlobals();
        const allowed = ["text", "json", ...formats];
        if (!allowed.includes(options.format))
          this.error(`error: --format for ${this.name()} is one of ${allowed.join(", ")}.`);
        return execute(load, options, this.args);
      });

  const yes = () => new Option("-y, --yes", "do not ask");
  const planning = (planner: Command) =>
    planner
      .option("--show-values", "show the values that GitLab holds, except env and keep ones")
      .option("--adopt", "re-mark schedules that carry another scope or environment")
      .option("--allow-mass-delete", "allow deleting more than half of the file's schedules");
  const ranged = (ranger: Command, from: string) =>
    ranger.option("--from <date>", from).option("--to <date>", "the last day or instant (default: now)");

  command("init", "Write a commented schedules.yml, and print the CI jobs to add.", "init", () => import("./init.ts"));

  command(
    "validate",
    "Check the file, and it against .gitlab-ci.yml.",
    "validate --strict",
    () => import("./validate.ts"),
    ["codequality"],
  ).option("--strict", "fail on warnings too");

  command(
    "render",
    "Print the schedules after defaults, templates, matrix and environment.",
    "render --env staging",
    () => import("./render.ts"),
  );

  command(
    "next [names...]",
    "Show the coming ticks.",
    'next --cron "30 4 * * mon-fri" --timezone Europe/Berlin',
    () => import("./next.ts"),
  )
    .option("--after <instant>", "start after this instant (default: now)")
    .option("--count <n>", "ticks for each schedule", whole(10_000), 5)
    .option("--cron <expression>", "try an expression, with no file")
    .option("--timezone <zone>", "the zone for --cron (default: UTC)");

  command(
    "graph <name>",
    "Show the jobs that a schedule runs.",
    "graph nightly_etl --format mermaid",
    () => import("./graph.ts"),
    ["mermaid"],
  );

  planning(
    command("plan", "Show what apply would do.", "plan --detailed-exitcode", () => import("./plan.ts"), ["markdown"]),
  )
    .option("--detailed-exitcode", "exit with 2 if there are changes")
    .option("--comment", "keep the plan up to date in a comment on the merge request");

  planning(
    command("apply", "Show the plan, ask, and make GitLab match the file.", "apply --yes", () => import("./apply.ts")),
  )
    .addOption(yes())
    .option("--if-head", "in CI, do nothing unless the job's commit is still its branch's head");

  command(
    "destroy",
    "Delete this file's schedules.",
    "destroy --project data/retired",
    () => import("./destroy.ts"),
  ).addOption(yes());

  command(
    "import",
    "Print a schedules.yml from a project, a group, a crontab or GitLabForm.",
    "import --project data/warehouse --output schedules.yml",
    () => import("./import.ts"),
  )
    .addOption(
      new Option("--group <path>", "read every project of a group and its subgroups").conflicts([
        "crontab",
        "gitlabform",
      ]),
    )
    .addOption(new Option("--crontab <file>", "read a crontab; - is standard input").conflicts("gitlabform"))
    .option("--gitlabform <file>", "read the schedules sections of a GitLabForm configuration")
    .option("--output <file>", "write to a new file")
    .option("--show-values", "write variables' values, except those that look secret")
    .option("--system", "the crontab has a user column")
    .option("--timezone <zone>", "the crontab's zone, where it names none")
    .option("--jobs-output <file>", "write the crontab's CI jobs to a new file (default: stderr)");

  ranged(
    command(
      "backfill <name>",
      "Start one pipeline for each past tick that has none.",
      "backfill nightly_etl --from 2024-01-01 --to 2024-01-31",
      () => import("./backfill.ts"),
    ),
    "the first day or instant",
  )
    .addOption(
      new Option("--at <instant>", "one instant; may be repeated").argParser(collect).conflicts(["from", "to"]),
    )
    .option("--var <KEY=VALUE>", "one more variable; may be repeated", collect)
    .addOption(
      new Option("--reprocess <which>", "finished ticks to run again")
        .choices(["none", "failed", "all"])
        .default(BACKFILL_DEFAULTS.reprocess),
    )
    .option("--stale-before <instant>", "run ticks again whose newest run is older than this")
    .option("--max-active <n>", "pipelines running at once", whole(1000), BACKFILL_DEFAULTS.maxActive)
    .option("--max-runs <n>", "the most ticks to accept", whole(1_000_000), BACKFILL_DEFAULTS.maxRuns)
    .option("--rate <n>", "new pipelines a minute (default: 20 on GitLab.com, else no limit)", whole(1_000_000))
    .option("--reverse", "newest tick first")
    .addOption(
      new Option("--depends-on-past", "one at a time, in order, stopping at the first that does not succeed").conflicts(
        ["reverse", "wait"],
      ),
    )
    .option("--no-wait", "start them all, and do not follow them")
    .option("--dry-run", "preview, and start nothing")
    .option("--ignore-unknown", "go on despite pipelines that cannot be identified")
    .option("--allow-different-jobs", "go on though the pipelines would not run the schedule's jobs")
    .addOption(yes());

  command("run <name>", "Play a schedule now.", "run nightly_etl --wait", () => import("./run.ts")).option(
    "--wait",
    "follow the pipeline, and exit by its result",
  );

  command("status", "Show the health of every schedule.", "status --check", () => import("./status.ts"), [
    "prometheus",
  ]).option("--check", "exit with 2 if there is a problem");

  ranged(
    command(
      "history <name>",
      "Show each tick with its run.",
      "history nightly_etl --from 2024-01-01",
      () => import("./history.ts"),
    ),
    "the first day or instant (default: 30 ticks back)",
  );

  command(
    "report",
    "Write one self-contained HTML page on the schedules' runs.",
    "report --output public/index.html",
    () => import("./report.ts"),
  )
    .option("--output <file>", "where to write it (default: standard output)")
    .option("--days <n>", "days of history", whole(366), 30);

  return program;
}
