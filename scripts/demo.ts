import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSandbox } from "../test/sandbox/index.ts";
import { workspace } from "../test/support/cli.ts";
import { addHistory, daysAgo, GAPS } from "./demo/history.ts";
import { check, say, type } from "./demo/stage.ts";

const ROOT = join(import.meta.dirname, "..");
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const now = Date.now();

await using gitlab = await startSandbox();
const ci = read("scripts/demo/gitlab-ci.yml");
const project = gitlab.addProject("data/warehouse", { ci });
// A directory and an environment of its own, so that neither `.env` nor GITLAB_* can lead to a real server.
using directory = workspace({ "schedules.yml": read("schedules.yml"), ".gitlab-ci.yml": ci }, gitlab.env());

async function planAndApply() {
  say(`A sandbox GitLab runs at ${gitlab.url}, with no schedules yet. See what schedules.yml would do, then do it.`);
  await type(directory, "schedsync plan");
  check(gitlab.writes().length === 0, "plan to write nothing");
  console.log();
  await type(directory, "schedsync apply --yes");
  check(project.schedules.filter(({ active }) => active).length === 3, "three active schedules");
}

async function repairDrift() {
  say("In GitLab, someone moves the nightly load to 06:00 and pauses the hourly sync.");
  const [nightly, hourly] = [project.schedule("Load the warehouse"), project.schedule("hourly_sync")];
  nightly.cron = "0 6 * * *";
  hourly.active = false;
  await type(directory, "schedsync plan --detailed-exitcode", { code: 2 });
  say("Exit code 2 means drift. Repair it.");
  await type(directory, "schedsync apply --yes");
  check(nightly.cron === "30 4 * * *" && hourly.active, "apply to undo both changes");
  console.log();
  await type(directory, "schedsync plan --detailed-exitcode");
}

async function lookBack() {
  say("A month goes by. Some runs fail, and some never start.");
  addHistory(gitlab, project, now);
  const status = await type(directory, "schedsync status");
  check(status.includes("weekly_report: Its newest finished run failed"), "status to find the failed weekly run");
  console.log();
  const history = await type(directory, "schedsync history nightly_etl");
  check(/2 failed.*3 missed/.test(history), "history to show two failed and three missed nights");
  console.log();
  await type(directory, "schedsync report --output report.html");
  const page = directory.read("report.html");
  check(page.includes(`Fill ${GAPS.length} gaps`), "the report to show the same gaps");
  writeFileSync(join(ROOT, "report.html"), page);
}

async function backfill() {
  say("Fill the nightly gaps, two at a time. Ctrl-C comes halfway.");
  project.outcome = () => ({ runningMs: 600 });
  const before = project.pipelines.length;
  const started = () => project.pipelines.slice(before);
  const [from, to] = [Math.max(...GAPS), Math.min(...GAPS)].map((days) => daysAgo(days, now).toString());
  const line = `schedsync backfill nightly_etl --from ${from} --to ${to} --max-active 2 --yes`;
  const output = await type(directory, line, {
    code: 130,
    watch(progress, child) {
      if (child.killed || progress.split(" started ").length <= 2) return;
      console.log("^C");
      child.kill("SIGINT");
    },
  });
  const [, resume] = /^To resume: (.+)$/m.exec(output) ?? [];
  check(resume && started().length < GAPS.length, "the backfill to stop early and say how to resume");

  say("Resume with the command that it printed. No tick runs twice.");
  await type(directory, resume);
  const ticks = new Set(started().map(({ variables }) => variables.CI_PIPELINE_CREATED_AT));
  check(started().length === GAPS.length && ticks.size === GAPS.length, "exactly one pipeline for each gap");
  check(
    started().every(({ status }) => status === "success"),
    "every pipeline to have succeeded",
  );
}

for (const step of [planAndApply, repairDrift, lookBack, backfill]) await step();
say(`Done. The report, from before the backfill, is at ${join(ROOT, "report.html")}`);
