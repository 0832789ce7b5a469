import { DAY, formatUtc, HOUR, MINUTE } from "../src/cron/time.ts";
import { range, schedulesFile } from "./inputs.ts";
import { measure, stage } from "./measure.ts";

const monthAgo = () => Date.now() - 31 * DAY;

/** One project of daily schedules, with a month of runs. */
export async function* oneProject() {
  for (const count of [50, 500]) {
    await using on = await stage({ "schedules.yml": schedulesFile(count) });
    const project = on.gitlab.addProject("data/warehouse");
    const row = async (label, command, expectations?) => [
      label,
      `${count} schedules`,
      await measure(on, command, expectations),
    ];
    yield row("`apply`, all new", "apply --yes", { before: () => (project.schedules.length = 0) });
    on.gitlab.runWorker({ from: monthAgo() });
    yield row("`plan`, unchanged", "plan --detailed-exitcode");
    yield row("`status`", "status --check");
    yield row("`report`, 30 days", "report --output report.html");
    yield row("`run --wait`", "run job_1 --wait");
    const applied = [...project.schedules];
    const before = () => project.schedules.splice(0, Infinity, ...applied);
    yield row("`destroy`", "destroy --yes", { before });
    before();
    for (const { variables } of applied) delete variables.SCHEDSYNC_ID;
    yield row("`import`", "import");
  }
}

export async function* manyProjects() {
  for (const count of [10, 100]) {
    await using on = await stage({ "schedules.yml": schedulesFile(10, { scope: "data", projects: ["data/*"] }) });
    for (const index of range(count)) on.gitlab.addProject(`data/service-${index}`);
    await on.prepare("apply --yes");
    on.gitlab.runWorker({ from: Date.now() - 11 * DAY });
    const size = `${count} projects of 10`;
    yield ["`plan`, unchanged", size, await measure(on, "plan --detailed-exitcode")];
    yield ["`status`", size, await measure(on, "status --check")];
  }
}

export async function* backfills() {
  const file = 'schedules:\n  daily: { cron: "0 2 * * *" }\n  hourly: { cron: "0 * * * *", timezone: Europe/Berlin }\n';
  const start = Date.UTC(2014, 0, 1, 2);
  const span = (count, step) => `--from ${formatUtc(start)} --to ${formatUtc(start + (count - 1) * step)}`;
  for (const scale of [1, 10]) {
    await using on = await stage({ "schedules.yml": file });
    const project = on.gitlab.addProject("data/warehouse");
    await on.prepare("apply --yes");
    const ticks = (count) => `${(count * scale).toLocaleString("en")} ticks`;
    const dryRun = `backfill hourly ${span(1000 * scale, HOUR)} --dry-run`;
    yield ["`backfill --dry-run`", ticks(1000), await measure(on, dryRun)];
    const before = () => (project.pipelines.length = 0);
    const startAll = `backfill daily ${span(10 * scale, DAY)} --yes --no-wait`;
    yield ["`backfill --no-wait`, all missing", ticks(10), await measure(on, startAll, { before })];

    before();
    for (const day of range(365 * scale))
      project.addPipeline({
        name: `backfill daily ${formatUtc(start + day * DAY)}`,
        createdAt: monthAgo() + day * MINUTE,
      });
    const year = `daily ${span(365 * scale, DAY)}`;
    yield ["`backfill`, all done", ticks(365), await measure(on, `backfill ${year} --yes`, { prints: /skipped/ })];
    yield ["`history`", ticks(365), await measure(on, `history ${year}`)];
  }
}
