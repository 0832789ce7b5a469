import { expect, test } from "@jest/globals";
import { readInBulk } from "../../src/gitlab/read-bulk.ts";
import { readByRest } from "../../src/gitlab/read-rest.ts";
import { readLive } from "../../src/gitlab/read.ts";
import { replies } from "../sandbox/index.ts";
import { connectTo, opened } from "../support/client.ts";
import { scene } from "../support/scene.ts";

const PATH = "data/warehouse";

const client = ({ gitlab, clock }, token = gitlab.env().GITLAB_TOKEN) => connectTo(gitlab.url, token, clock);

async function varied(settings = {}) {
  const s = await scene("", settings);
  s.gitlab.addUser("left", { role: "maintainer" });
  s.gitlab.addUser("barred", { role: "maintainer" }).state = "blocked";
  s.project.addSchedule({
    variables: { B: "", A: { value: "x\n", type: "file" } },
    inputs: { n: 4, l: [1, "a"], t: true },
    owner: "developer",
  });
  s.project.addSchedule({ ref: "refs/tags/v1", active: false, timezone: "London", owner: "left", nextRunAt: null });
  s.project.addSchedule({ ref: "develop", owner: "barred", variables: { C: "1" } });
  delete s.gitlab.users.left;
  return s;
}

test.each(["schedsync-bot", "developer", "reporter"])(
  "both reads return the same to %s, past one page",
  async (user) => {
    await using s = await varied();
    for (let index = 0; index < 120; index++) s.project.addSchedule({ variables: { N: String(index) } });
    const gitlab = client(s, s.gitlab.users[user].token);
    const { projects } = await readInBulk(gitlab, [PATH]);
    expect([projects[0].schedules.length, s.gitlab.requests.length]).toEqual([123, 2]);
    expect(opened(projects[0])).toEqual(opened(await readByRest(gitlab, PATH)));
  },
);

const withAnswer = (change) => async (s) => {
  await readInBulk(client(s), [PATH]);
  const { body: query, headers } = s.gitlab.requests.at(-1);
  const request = {
    method: "POST",
    body: JSON.stringify(query),
    headers: { authorization: headers.authorization, "content-type": "application/json" },
  };
  const body = await (await fetch(`${s.gitlab.url}/api/graphql`, request)).json();
  change(body, body.data.projects.nodes[0].pipelineSchedules);
  s.gitlab.fault({ match: "/graphql", reply: { status: 200, body } });
};

test.each([
  ["is off", (s) => void (s.gitlab.settings.graphql = false)],
  ["fails", (s) => void s.gitlab.fault({ match: "/graphql", reply: replies.badGateway })],
  [
    "has errors beside its data",
    withAnswer((body, { nodes }) => ((body.errors = [{ message: "Timeout" }]), (nodes[0].cron = "wrong"))),
  ],
  ["drops a schedule", withAnswer((_, { nodes }) => nodes.pop())],
  ["nulls a schedule", withAnswer((_, { nodes }) => (nodes[0] = null))],
  ["nulls variables that the user may read", withAnswer((_, { nodes }) => (nodes[0].variables = null))],
  [
    "has more variables",
    withAnswer((_, { nodes }) => Object.assign(nodes[0].variables, { nodes: [], pageInfo: { hasNextPage: true } })),
  ],
  ["leaves the project out", withAnswer((body) => (body.data.projects.nodes = []))],
  ["shows a fine-grained token no variables", (s) => s.gitlab.addToken("schedsync-bot", { scopes: ["granular"] })],
])("REST serves when GraphQL %s", async (_, arrange) => {
  await using s = await varied();
  s.project.schedules[0].description = "x [schedsync:x]";
  const expected = opened(await readByRest(client(s), PATH));
  const token = await arrange(s);
  expect(opened((await readLive(client(s, token), [PATH])).projects.get(PATH))).toEqual(expected);
});

test("projects that use no variables are still read in bulk", async () => {
  await using s = await scene("");
  s.project.addSchedule({ description: "a [schedsync:a]" });
  await readLive(client(s), [PATH]);
  expect(s.gitlab.requests.map(({ line }) => line)).toEqual(["POST /graphql", "GET /personal_access_tokens/self"]);
});
