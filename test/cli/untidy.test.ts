import { describe, expect, test } from "@jest/globals";
import { workspace } from "../support/cli.ts";
import { scene } from "../support/scene.ts";

const SAVED_AS = {
  "a byte order mark": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "UTF-16": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "no final line break": (text) => text.trimEnd(),
  "trailing spaces and blank lines": (text) => text.replaceAll("\n", "  \n\n"),
};

const FILE =
  'schedules:\n  größe_日次:\n    cron: "30 4 * * *"\n    timezone: Europe/Berlin\n    active: true\n    variables:\n      KEY: { env: KEY }\n';
const CI = 'größe:\n  script: x\n  rules:\n    - if: $PIPELINE_NAME == "größe_日次"\n';

describe.each(Object.entries(SAVED_AS))("with %s", (_, save) => {
  test("schedules.yml, .env and .gitlab-ci.yml mean what the clean ones do", async () => {
    await using s = await scene(FILE);
    const dotEnv = Object.entries({ ...s.gitlab.env(), KEY: "é" })
      .map(([key, value]) => `${key}=${String(value)}\n`)
      .join("");
    using directory = workspace({ "schedules.yml": save(FILE), ".env": save(dotEnv), ".gitlab-ci.yml": save(CI) });
    expect(await directory.run("apply --yes")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("runs 1 job: größe"),
    });
    expect((await s.run("plan --detailed-exitcode", { env: { KEY: "é" } })).code).toBe(0);
  });
});

test.each([
  ["active: true", "active: yes"],

  ["30 4 *", "30\t4  *"],
])("%j typed as %j is no change", async (clean, typed) => {
  await using s = await scene(FILE);
  const options = { env: { KEY: "1" } };
  await s.applied(options);
  s.declare(FILE.replace(clean, typed));
  expect((await s.run("plan --detailed-exitcode", options)).code).toBe(0);
});

test.each([
  [
    "Windows-1252",
    { "schedules.yml": Buffer.from(FILE.replace("_日次", ""), "latin1") },
    "schedules.yml:2:5: this is not UTF-8",
  ],
  ["tabs in the CI file", { ".gitlab-ci.yml": CI.replaceAll("  ", "\t") }, "tabs"],
  ["no-break spaces in the CI file", { ".gitlab-ci.yml": CI.replaceAll(/^ {2}/gm, "\u00A0\u00A0") }, "no-break space"],
  ["curly quotes", { "schedules.yml": FILE.replace(/"(.*)"/, "“$1”") }, "straight quotes"],
  ["Europe/berlin", { "schedules.yml": FILE.replace("Berlin", "berlin") }, 'Write "Europe/Berlin"'],
  ["a pasted code fence", { "schedules.yml": `\`\`\`yaml\n${FILE}\`\`\`\n` }, "1:1: This is a Markdown code fence"],
  ["11 MiB", { "schedules.yml": FILE + "#".repeat(11 << 20) }, "10 MiB"],
])("%s gets a message that names the cause", async (_, files, message) => {
  using directory = workspace({ "schedules.yml": FILE, ...files });
  expect(await directory.run("validate")).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test.each([
  ["KEY=abc#def", "cut this value short"],
  ["KEY=“abc”", "curly"],
  ["KEY: abc", "KEY=value"],
])("the .env line %s is refused, and not shown", async (line, message) => {
  await using s = await scene(FILE, { files: { ".env": `# keys\n${line}\n` } });
  const { code, stderr } = await s.run("apply --yes");
  expect([code, stderr.includes("abc"), s.gitlab.writes()]).toEqual([1, false, []]);
  expect(stderr).toMatch(new RegExp(`^\\.env:2: .*${message}`));
});

test("a rule that a no-break space turns into text is unknown, and the note says why", async () => {
  using directory = workspace({ "schedules.yml": FILE, ".gitlab-ci.yml": CI.replace("if: ", "if:\u00A0") });
  expect((await directory.run("validate")).stderr).toContain(":4 cannot be interpreted: it has a no-break space");
});
