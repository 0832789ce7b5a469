import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { schedules, schedulesFile } from "./inputs.ts";
import { measure, measureProgram, stage } from "./measure.ts";

const PROJECT = "data/warehouse";

const [PEER, PEER_COMMAND] = spawnSync("gitlabracadabra", ["--help"]).error
  ? ["sequential client", [process.execPath, join(import.meta.dirname, "sequential.ts")]]
  : ["gitlabracadabra", ["gitlabracadabra", "-c", "peer.cfg", "peer.yml"]];

function peerFiles(count, { GITLAB_URL, GITLAB_TOKEN }) {
  const wanted = schedules(count).map(({ name, cron, variables }) => ({
    description: name,
    ref: "refs/heads/main",
    cron,
    active: true,
    variables: Object.entries(variables).map(([key, value]) => ({ key, value })),
  }));
  return {
    "peer.cfg": `[global]\ndefault = sandbox\n[sandbox]\nurl = ${GITLAB_URL}\nprivate_token = ${GITLAB_TOKEN}\n`,
    "peer.yml": JSON.stringify({ [PROJECT]: { pipeline_schedules: wanted } }),
  };
}

/** Creating a project's schedules and finding them unchanged, beside another tool doing the same. */
export async function* againstPeer() {
  for (const count of [5, 50]) {
    await using on = await stage({ "schedules.yml": schedulesFile(count) });
    const project = on.gitlab.addProject(PROJECT);
    on.directory.write(peerFiles(count, on.gitlab.env()));

    async function both(run) {
      const results = [await run({ before: () => (project.schedules.length = 0) }), await run({})];
      const whole = project.schedules.filter(({ active, variables }) => active && variables.SHARDS && variables.TABLE);
      if (whole.length !== count) throw new Error(`${whole.length} of ${count} schedules were made.`);
      return results;
    }
    const theirs = await both((state) => measureProgram(on, PEER_COMMAND, state));
    const ours = await both((state) => measure(on, "apply --yes", state));
    for (const [index, task] of ["create", "unchanged"].entries()) {
      const faster = (theirs[index].milliseconds / ours[index].milliseconds).toFixed(1);
      yield [`${PEER}, ${task}`, `${count} schedules`, theirs[index]];
      yield [`schedsync, ${task}: ${faster}x faster`, `${count} schedules`, ours[index]];
    }
  }
}
