import { expect, test } from "@jest/globals";
import { readPipelineVariables } from "../../src/gitlab/pipeline-details.ts";
import { listPipelines } from "../../src/gitlab/pipelines.ts";
import { readProject } from "../../src/gitlab/projects.ts";
import { liveText } from "../../src/schedule/schedule.ts";
import { connectTo } from "../support/client.ts";
import { api, PROJECT, scratch, SERVER, TOKEN } from "./scratch.ts";

const TICKS = [1, 2, 3].map((day) => `2024-01-0${day}T02:00:00Z`);

async function backfill(s) {
  const { runs } = (
    await s.run("backfill probe --from 2024-01-01 --to 2024-01-03 --no-wait --yes --format json")
  ).json();
  const ids = runs.map(({ pipeline_id: id }) => id);
  s.pipelines.push(...ids.filter((id) => !s.pipelines.includes(id)));
  return ids;
}

test("rules see a backfill's source and date, its name shows in the list, and a second one starts nothing", async () => {
  await using s = await scratch();
  const ids = await backfill(s);
  const { body: listed } = await api("GET", "/pipelines?source=api&per_page=100");
  expect(ids.map((id) => listed.find((pipeline) => pipeline.id === id)?.name)).toEqual(
    TICKS.map((tick) => `backfill ${s.scope}/probe ${tick}`),
  );
  expect(await backfill(s)).toEqual(ids);
});

test("a backfill pipeline's variables read back, in bulk and one by one", async () => {
  await using s = await scratch();
  const ids = await backfill(s);
  const gitlab = connectTo(SERVER, TOKEN);
  const project = await readProject(gitlab, PROJECT);
  const pipelines = (await listPipelines(gitlab, project, "api", Date.parse(s.entry.created_at) - 1000)).filter(
    ({ id }) => ids.includes(id),
  );
  const variables = await readPipelineVariables(gitlab, project, pipelines, "SCHEDSYNC_ID");
  expect(ids.map((id) => liveText(variables.get(id), "CI_PIPELINE_CREATED_AT"))).toEqual(TICKS);
  expect((await api("GET", `/pipelines/${ids[0]}/variables`)).body).toContainEqual(
    expect.objectContaining({ key: "CI_PIPELINE_CREATED_AT", value: TICKS[0] }),
  );
});

test("an inactive schedule plays, and its pipeline is linked to it and has no variables to read", async () => {
  await using s = await scratch();
  await s.run("run probe");
  let linked = [];
  for (let attempt = 0; attempt < 120 && linked.length === 0; attempt++) {
    await new Promise((done) => setTimeout(done, attempt * 25));
    linked = (await api("GET", `${s.path}/pipelines`)).body;
  }
  s.pipelines.push(...linked.map(({ id }) => id));
  expect(linked).toMatchObject([{ source: "schedule" }]);
  expect((await api("GET", `/pipelines/${linked[0].id}/variables`)).body).toEqual([]);
});
