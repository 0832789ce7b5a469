import { expect, test } from "@jest/globals";
import { importGitLabForm } from "../../src/import/gitlabform/import.ts";
import { outcome } from "./support.ts";

const form = (text, project?) => outcome(importGitLabForm(text, "config.yml", project));
const one = (schedule) => `projects_and_groups:\n  data/a:\n    schedules:\n      Nightly: ${schedule}\n`;
const unnamed = { PIPELINE_NAME: null };

const GROUP = `
gitlab: { token: hunter2 }
projects_and_groups:
  data/*:
    members: {}
    schedules:
      enforce: true
      Nightly: { cron: 0 2 * * *, variables: { A: { value: a } } }
      Weekly: { cron: 0 3 * * 0 }
  data/sub/a:
    schedules:
      Nightly: { active: no, variables: { B: { value: b } } }
`;

test("one project's schedules keep their settings and typed values", () => {
  const { file, text, said } = form(
    one(`
        ref: v1
        cron: "@nightly"
        cron_timezone: London
        retries: 2
        variables:
          VERSION: { value: 1.10 }
          SETTINGS: { value: "a: 1", variable_type: file }
          API_TOKEN: { value: hunter2 }`),
  );
  expect(file).toEqual({
    project: "data/a",
    schedules: {
      nightly: {
        description: "Nightly",
        cron: "H H(0-6) * * *",
        timezone: "London",
        ref: "v1",
        variables: {
          VERSION: "1.10",
          SETTINGS: { value: "a: 1", type: "file" },
          API_TOKEN: { keep: true },
          ...unnamed,
        },
      },
    },
  });
  expect(said).toMatch(/config.yml:8: left out the key "retries"[^]*read it as 1.1\.[^]*will move once/);
  expect(text + said).not.toContain("hunter2");
});

test("a group's schedule that one project changes is not forced on that project", () => {
  const { file, text, said } = form(GROUP);
  const nightly = { description: "Nightly", cron: "0 2 * * *" };
  expect(file).toEqual({
    projects: ["data/**"],
    scope: "gitlabform",
    templates: { nightly: { ...nightly, variables: { A: "a", ...unnamed } } },
    schedules: {
      weekly: { description: "Weekly", cron: "0 3 * * 0", variables: unnamed },
      nightly: { ...nightly, projects: ["data/sub/a"], active: false, variables: { A: "a", B: "b", ...unnamed } },
    },
  });
  expect(said).toMatch(/`enforce`[^]*"Nightly" for data\/\*\*: it differs in data\/sub\/a[^]*GitLabForm: members/);
  expect(text + said).not.toContain("hunter2");
});

test.each([
  ["inherits", "{}", ["nightly", "weekly"]],
  ["breaks inheritance", "{ schedules: { inherit: false, Own: { cron: 0 1 * * * } } }", ["own"]],
  ["deletes one", "{ schedules: { Weekly: { delete: true } } }", ["nightly"]],
  ["has a cron that is refused", "{ schedules: { Weekly: { cron: 0 9 * * 1/2 } } }", ["nightly"]],
])("--project gives the schedules of a project that %s", (_, settings, names) => {
  const { file } = form(`${GROUP}  Data/B: ${settings}\n`, "data/b");
  expect(file.project).toBe("data/b");
  expect(Object.keys(file.schedules)).toEqual(names);
});

test.each(["  data/b: { schedules: { skip: true } }", "skip_projects: [data/b]", "skip_groups: [data/old]"])(
  "a group's schedules do not reach what `%s` skips",
  (line) => {
    const { file } = form(`${GROUP}${line}\n`);
    expect(Object.values(file.schedules).map(({ projects }) => projects)).toEqual([["data/sub/a"], ["data/sub/a"]]);
  },
);

test('schedules under "*" go to the named projects', () => {
  const { file } = form('projects_and_groups:\n  "*": { schedules: { a: { cron: 0 1 * * * } } }\n  x/a:\n  y/*:\n');
  expect(file).toMatchObject({ projects: ["x/a", "y/**"], schedules: { a: { cron: "0 1 * * *" } } });
});

test.each([
  ["schedules: {}", "config.yml has no `projects_and_groups`"],
  ["projects_and_groups: { data/a: {} }", "config.yml has no schedules."],
  [one("{ ref: main }"), 'config.yml:4:7: "Nightly" has no `cron`'],
  [one("{ cron: 0 1 * * *, active: maybe }"), "config.yml:4:43: `active` must be true or false"],
  [one("{ cron: 0 1 * * *, variables: { A: b } }"), "config.yml:4:48: A has no `value`"],
])("a malformed file is refused (%#)", (text, message) => {
  expect(() => form(text)).toThrow(message);
});
