import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { schedulesFor } from "../../src/config/config.ts";
import { jsonSchema } from "../../src/config/json-schema.ts";
import { chooseEnvironment, parseConfigs } from "../../src/config/load.ts";

const load = (text, environment?) => chooseEnvironment(parseConfigs(text, "schedules.yml"), environment);
const values = (parameters) =>
  Object.fromEntries([...parameters].map(([key, parameter]) => [key, parameter.value ?? parameter]));
const one = (body) => `schedules:\n  a:\n    cron: "0 2 * * *"\n${body.replace(/^/gm, "    ")}\n`;

function errorsOf(text) {
  try {
    parseConfigs(text, "schedules.yml");
    return [];
  } catch (error) {
    return error.message.split("\n");
  }
}

test("the smallest file gets every default", () => {
  const [schedule] = load(one("")).schedules;
  expect(schedule).toMatchObject({ name: "a", description: "a", timezone: "UTC", ref: undefined, active: true });
  expect(values(schedule.variables)).toEqual({ PIPELINE_NAME: "a" });
});

test("values are the text as typed", () => {
  const text = one(`ref: 1.10
variables:
  A: 1.10
  B: 007
  C: True
  D:
  E: "null"
  F: 12345678901234567890
  G: $VAR {{ ds }} $\${{ x }}
  H: { value: 0x1F, type: file }
  keep: yes
  PIPELINE_NAME: ~
inputs: { n: 4, b: True, l: [1, x], v: 1.10 }`);
  const [schedule] = load(text).schedules;
  expect(schedule.ref).toBe("1.10");
  expect(values(schedule.variables)).toEqual({
    A: "1.10",
    B: "007",
    C: "True",
    D: "",
    E: "null",
    F: "12345678901234567890",
    G: "$VAR {{ ds }} ${{ x }}",
    H: "0x1F",
    keep: "yes",
  });
  expect(values(schedule.inputs)).toEqual({ n: 4, b: true, l: [1, "x"], v: "1.10" });
});

test.each([
  ["yes", true],
  ["No", false],
  ["off", false],
  ['"true"', true],
  ["keep", "keep"],
])("active: %s", (typed, active) => {
  expect(load(one(`active: ${typed}`)).schedules[0].active).toBe(active);
});

test("anchors and merge keys work, however often they are used", () => {
  const uses = Array.from({ length: 300 }, (_, index) => `  s${index}: { timezone: Berlin, <<: *base }`);
  const { schedules } = load(`x-base: &base { cron: "@daily", timezone: UTC }\nschedules:\n${uses.join("\n")}`);
  expect(schedules).toHaveLength(300);
  expect(schedules[299]).toMatchObject({ cron: "0 0 * * *", timezone: "Berlin" });
});

test("all errors come at once, each at its place and only once", () => {
  const text = `schedules:
  a:
    cron: "61 2 * * *"
    cron_timezone: UTC
  b:
    crn: "0 2 * * *"
    timezone: Europe/berlin
    variables: { a-b: 1, C: [1] }
`;
  expect(errorsOf(text)).toEqual([
    expect.stringMatching(/^schedules.yml:3:11: .*"61" is not a valid minute/),
    'schedules.yml:4:5: Unknown key "cron_timezone". Use `timezone`.',
    'schedules.yml:6:5: Unknown key "crn". Use `cron`.',
    expect.stringMatching(/^schedules.yml:7:15: .*Write "Europe\/Berlin"/),
    expect.stringMatching(/^schedules.yml:8:23: "a-b" is not a valid variable key/),
    expect.stringMatching(/^schedules.yml:8:26: "C" must be text/),
  ]);
});

test.each([
  ["", "1:1: The file is empty"],
  ["# nothing\n", "1:1: The file is empty"],
  ["schedules:\n", "schedules: {}"],
  ["project: a/b\n", "no `schedules:` key"],
  ["schedules:\n  - cron: x\n", "not a list"],
  ["schedules:\n  a:\n    cron: */5 * * * *\n", 'Write cron: "*/5 * * * *"'],
  ["schedules:\n  a:\n    cron: * * * * *\n", "needs quotes"],
  ["schedules:\n  a:\n    cron: @daily\n", 'Write cron: "@daily"'],
  ["schedules:\n  a: {cron: 0 1,13 * * *}\n", "a comma ends a value"],
  ["schedules:\n\ta: {}\n", "tabs"],
  ['schedules:\n\u00A0\u00A0a:\n    cron: "@daily"\n', "no-break space"],
  ['schedules:\n  a:\n    cron:\u00A0"@daily"\n', "no-break space"],
  [`${one("")}---\nschedules: {}\n`, "second YAML document"],
  [`url: https://example.com\n${one("")}`, "come from GITLAB_URL"],
  [one('cron: "@daily"'), '"cron" appears twice'],
  [one("variables:\n  A: {{ ds }}"), "Put quotes around it"],
  [one("variables:\n  A: !secret x"), "as a tag"],
  [one("variables: { A: { value: x, env: B } }"), "exactly one of"],
  [one("variables: { A: { env: $B } }"), "without a $"],
  [one("variables: { SCHEDSYNC_ID: x }"), "set by schedsync"],
  [one("variables: { __proto__: x }"), "cannot be used as a key"],
  [one("active: maybe"), "true, false or keep"],
  [one("description:"), "has no value"],
  [one("description: x [schedsync:y]"), "Remove [schedsync:"],
  [one("ref: a..b"), "not a valid branch"],
  [one("extends: sprak").replace("schedules:", "templates: { spark: {} }\nschedules:"), 'Did you mean "spark"?'],
  [one("description: ${{ x }}"), '4:18: "x" is not in `params`'],
  [one("matrix: { r: [a, b] }"), 'Two schedules are named "a"'],
  [one("matrix: { r: [] }"), "makes no schedule"],
  [one("environments: [prod]"), 'no environment "prod"'],
  [one('params: { x: "${{ x }}" }\ndescription: ${{ x }}'), "refers to itself"],
  [`${one("")}  b: { cron: "@daily", description: a }\n`, "same description"],
  [`${one("")}  b: { cron: "@daily", renamed_from: a }\n`, "still declared"],
  ['schedules:\n  a/b: { cron: "@daily" }\n', "not a valid name"],
  ['schedules:\n  a updating: { cron: "@daily" }\n', "marks an unfinished"],
  [`projects: [a/b]\n${one("")}`, "needs a top-level `scope`"],
  [`project: a/../b\n${one("")}`, "not a project's path"],
  [`scope: s\nprojects: [a/*]\n${one("projects: [b/*]")}`, "picks none"],
  [`templates: { x: { extends: y }, y: { extends: x } }\n${one("")}`, "cycle"],
  [`environments: { e: { schedules: { aa: {} } } }\n${one("")}`, 'Did you mean "a"?'],
  ["x-a: &a [*a]\nschedules: {}\n", "inside its own anchor"],
])("%j is refused with %j", (text, message) => {
  expect(errorsOf(text)).toEqual([expect.stringContaining(message)]);
});

describe("limits", () => {
  test("an alias bomb", () => {
    const levels = Array.from(
      { length: 12 },
      (_, level) => `x-${level + 1}: &l${level + 1} [${`*l${level}, `.repeat(9)}]`,
    );
    expect(errorsOf(["x-0: &l0 x", ...levels, "schedules: {}"].join("\n"))).toEqual([
      expect.stringContaining("Aliases expand"),
    ]);
  });

  test("a matrix is counted before it is built", () => {
    const lists = Array.from({ length: 12 }, (_, index) => `k${index}: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]`);
    expect(errorsOf(one(`matrix: { ${lists.join(", ")} }`))).toEqual([expect.stringContaining("limit of 50,000")]);
  });

  test("written schedules are counted before they are parsed", () => {
    const keys = Array.from({ length: 50_001 }, (_, index) => `  s${index}:\n    cron: [\n`);
    expect(errorsOf(`schedules:\n${keys.join("")}`)).toEqual([expect.stringContaining("50,001 schedules")]);
  });

  test("and so are those in braces", () => {
    const schedules = Object.fromEntries(
      Array.from({ length: 50_001 }, (_, index) => [`s${index}`, { cron: "0 1,2 * * *", ref: [] }]),
    );
    expect(errorsOf(JSON.stringify({ schedules }))).toEqual([expect.stringContaining("50,001 schedules")]);
  });

  test.each([
    ["values", `[${"a,".repeat(2_000_000)}]`],
    ["brackets", "[".repeat(2_000_000)],
    ["anchors", "&a ".repeat(2_100_000)],
  ])("millions of %s are not parsed", (_, value) => {
    expect(errorsOf(`schedules: {}\nx-a: ${value}`)).toEqual([expect.stringContaining("past the limit")]);
  });

  test.each(["[", "{a: ", "- ", "? "])("nesting by %j is refused where it passes the limit", (unit) => {
    const [error, ...rest] = errorsOf(`schedules: {}\nx-a:\n  ${unit.repeat(400_000)}a`);
    expect([error, rest]).toEqual([expect.stringContaining("past the limit of 100 levels"), []]);
    expect(Number(/3:(\d+)/.exec(error)[1])).toBeLessThan(110 * unit.length);
  });

  test("nesting up to the limit is read", () => {
    const nested = (depth) => errorsOf(`schedules: {}\nx-a: ${"[".repeat(depth)}a${"]".repeat(depth)}`);
    expect([nested(99), nested(100)]).toEqual([[], [expect.stringContaining("100 levels")]]);
  });

  test.each(["", "schedules: {}\n", "schedules: {}\n...\n"])(
    "a flood of stray brackets after %j is one error",
    (start) => {
      expect(errorsOf(`${start}${"]".repeat(1_000_000)}`)).toEqual([expect.stringContaining("not valid YAML")]);
    },
  );

  test("errors stop at 200, and say so", () => {
    const errors = errorsOf(
      `schedules:\n${Array.from({ length: 300 }, (_, index) => `  s${index}: { cron: x }\n`).join("")}`,
    );
    expect([errors.length, errors.at(-1)]).toEqual([200, expect.stringContaining("stops at 200")]);
  });

  test("params that double themselves", () => {
    const params = Array.from({ length: 15 }, (_, index) => `  p${index + 1}: "${`\${{ p${index} }}`.repeat(9)}"`);
    expect(errorsOf(one(`description: \${{ p15 }}\nparams:\n  p0: x\n${params.join("\n")}`))).toEqual([
      expect.stringContaining("1 MiB"),
    ]);
  });
});

describe("templates and environments", () => {
  const text = `
scope: team
projects: [data/warehouse, data/services/*]
defaults: { variables: { A: defaults, B: defaults, C: defaults, D: defaults, E: defaults, GONE: x } }
templates:
  base: { params: { jar: 2.10 }, variables: { B: base, JAR: "\${{ jar }}" } }
  spark: { extends: base, params: { bucket: "data-\${{ region }}" }, variables: { C: spark, D: spark, E: spark, GONE: null } }
schedules:
  export-\${{ region }}:
    extends: [spark]
    matrix: { region: [eu, us] }
    cron: "H 3 * * *"
    projects: ["*/warehouse"]
    variables: { D: own, E: own, BUCKET: "\${{ bucket }}" }
  audit: { cron: "@daily", environments: [production] }
environments:
  staging:
    projects: [staging/warehouse]
    defaults: { ref: develop, params: { jar: 2.50 }, variables: { C: staging, D: staging } }
    schedules:
      export-\${{ region }}: { variables: { E: by-key } }
      export-us: { active: false, variables: { E: by-name } }
  production:
`;

  test("later layers win", () => {
    const { projects, schedules } = load(text, "staging");
    expect(projects).toEqual(["staging/warehouse"]);
    expect(schedules.map(({ name, ref, active }) => [name, ref, active])).toEqual([
      ["export-eu", "develop", true],
      ["export-us", "develop", false],
    ]);
    expect(values(schedules[0].variables)).toEqual({
      PIPELINE_NAME: "export-eu",
      A: "defaults",
      B: "base",
      C: "staging",
      D: "own",
      E: "by-key",
      JAR: "2.50",
      BUCKET: "data-eu",
    });
    expect(values(schedules[1].variables).E).toBe("by-name");
  });

  test("a project gets the schedules that pick it, with H resolved", () => {
    const config = load(text, "production");
    expect(schedulesFor(config, "data/services/api").map(({ name }) => name)).toEqual(["audit"]);
    expect(schedulesFor(config, "data/warehouse").map(({ cron }) => cron)).toEqual([
      expect.stringMatching(/^\d+ 3/),
      expect.stringMatching(/^\d+ 3/),
      "0 0 * * *",
    ]);
  });

  test("an environment must be chosen, and exist", () => {
    expect(() => load(text)).toThrow("--env: staging, production");
    expect(() => load(text, "stagign")).toThrow('Did you mean "staging"?');
    expect(() => load(one(""), "staging")).toThrow("Leave out --env");
  });

  test("an error in an expanded schedule points at the line that caused it", () => {
    expect(errorsOf(text.replace("ref: develop", "timezone: Mars"))).toEqual([
      expect.stringMatching(/^schedules.yml:19:27: GitLab has no time zone "Mars"/),
    ]);
  });
});

test("schedules.schema.json is up to date (npm run schema)", () => {
  expect(JSON.parse(readFileSync(new URL("../../schedules.schema.json", import.meta.url), "utf8"))).toEqual(
    JSON.parse(JSON.stringify(jsonSchema())),
  );
});
