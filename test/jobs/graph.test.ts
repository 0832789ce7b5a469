import { expect, test } from "@jest/globals";
import { graphJson, graphMermaid, graphTree } from "../../src/output/graph.ts";
import { select } from "./support.ts";

const selection = select(`
stages: [extract, load, unused]
pull: { stage: extract }
audit: { stage: extract, rules: [{ if: $AUDIT }] }
store: { stage: load, needs: [pull] }
publish: { stage: load, when: manual, trigger: { include: a.yml } }
release: { stage: unused, only: [tags] }`);

test("the tree", () => {
  expect(graphTree("etl", selection)).toBe(`etl
├─ extract
│  ├─ pull
│  └─ audit (unknown)
└─ load
   ├─ store ← pull
   └─ publish (manual, child pipeline)

Unknown because $AUDIT may be a project or group variable: audit`);
});

test("Mermaid follows needs, or else stages", () => {
  const edges = graphMermaid("etl", selection).match(/\w+ --> \w+/g);
  expect(edges).toEqual(["schedule --> job0", "schedule --> job1", "job0 --> job2", "stage0 --> job3"]);
});

test("JSON", () => {
  expect(graphJson("etl", selection)).toMatchObject({
    name: "etl",
    stages: ["extract", "load"],
    jobs: [{ name: "pull", needs: null }, { verdict: "unknown" }, { needs: ["pull"] }, { trigger: "child" }],
  });
});

test("a schedule without jobs says why", () => {
  expect(graphTree("etl", select("a: { only: [tags] }"))).toBe("etl\n\nRuns no job: no job selects it.");
});

test("names stay text", () => {
  const hostile = select(`${JSON.stringify('a"]\nclick <b> `%%#\u001b')}: { script: x }`);
  expect(graphTree("etl", hostile)).toContain(String.raw`a"]\nclick <b> ${"`"}%%#\u001b`);
  expect(graphMermaid("etl", hostile)).toContain(`job0["a#34;]#92;nclick #60;b#62; #96;#37;#37;#35;#92;u001b"]`);
});

test("two wide stages make one edge a job", () => {
  const wide = select("a: { stage: build, parallel: 200 }\nb: { parallel: 200 }");
  expect(graphMermaid("etl", wide).match(/-->/g)).toHaveLength(400);
});
