import { DAY } from "../../src/cron/time.ts";
import { startSandbox } from "../sandbox/index.ts";
import { workspace } from "../support/cli.ts";

/** A sandbox to which `file` has been applied, and a directory that holds the file. */
export async function applied(file, { projects = ["data/warehouse"], seed = {} } = {}) {
  await using stack = new AsyncDisposableStack();
  const gitlab = stack.use(await startSandbox());
  const [project] = projects.map((path) => gitlab.addProject(path, seed));
  const directory = stack.use(workspace({ "schedules.yml": file }, gitlab.env()));
  const { code, output } = await directory.run("apply --yes");
  if (code !== 0) throw new Error(output);
  const kept = stack.move();
  return { gitlab, project, directory, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

/** A daily cron whose tick is half a day away, so that none is due or falls while a test runs. */
export const DAILY = `0 ${(new Date().getUTCHours() + 12) % 24} * * *`;

/** Five days of runs. `outcomes` are for each schedule's, oldest first. */
export function runFiveDays(gitlab, outcomes = []) {
  const from = Date.now() - 5 * DAY;
  return gitlab.runWorker({ from, run: ({ at }) => outcomes[Math.floor((at - from) / DAY)] });
}

export const HOSTILE = `"'></script><img src=x onerror="window.hacked=1"><script>window.hacked=1</script>`;
