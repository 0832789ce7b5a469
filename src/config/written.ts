import type * as z from "zod/mini";
import { FileError, type Position, UserError } from "../errors.ts";
import { nearest } from "../text/suggest.ts";
import { quote, quoteKey } from "../text/words.ts";
import { nodeAt, positionOf, type YamlPath } from "../yaml/node.ts";
import { parseYaml } from "../yaml/parse.ts";
import { Findings } from "./findings.ts";
import { countWrittenSchedules, MAX_SCHEDULES, tooManySchedules } from "./limits.ts";
import { toPlain } from "./plain.ts";
import { fileSchema, type WrittenFile } from "./schema.ts";

type Issue = z.core.$ZodIssue;

/** What GitLab's API and other schedulers call our keys. */
const SYNONYMS = new Map(
  Object.entries({
    cron_timezone: "timezone",
    tz: "timezone",
    schedule: "cron",
    branch: "ref",
    tag: "ref",
    enabled: "active",
    name: "description",
    vars: "variables",
    env: "variables",
    variable_type: "type",
    template: "extends",
    owner: "run_as",
    pipeline_schedules: "schedules",
  }),
);

function unknownKey(key: string, known: readonly string[]): { message: string; meant: string | undefined } {
  const synonym = SYNONYMS.get(key);
  const meant = synonym && known.includes(synonym) ? synonym : nearest(key, known);
  const server = /^(url|host|server|token|gitlab)/i.test(key)
    ? "The server and token come from GITLAB_URL and GITLAB_TOKEN."
    : undefined;
  const fix = server ?? (meant ? `Use \`${meant}\`.` : `Check its indentation. The keys here are ${known.join(", ")}.`);
  // A line that lacks its colon's space, or is `KEY=value`, becomes a key that holds the value too.
  return { message: `Unknown key ${quoteKey(key)}. ${fix}`, meant };
}

/** Of a union's branches, the one that the value was meant to be says the most. */
function specific(issue: Issue): Issue[] {
  if (issue.code !== "invalid_union") return [issue];
  const meant = issue.errors.find((branch) =>
    branch.every(({ path, code }) => path.length > 0 || code === "unrecognized_keys"),
  );
  return meant?.flatMap((inner) => specific({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

/** Reports an issue, and returns the paths of what must be thrown out for the rest to be checked. */
function report(issue: Issue, findings: Findings): YamlPath[] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => {
      if (findings.full) return [...path, key];
      const { message, meant } = unknownKey(key, issue.message.split(", "));
      findings.atKey([...path, key], message);
      if (meant) findings.markBroken([...path, meant]);
      return [...path, key];
    });
  }
  const owner = path.slice(0, path.findLastIndex((key) => typeof key === "string") + 1);
  const node = nodeAt(findings.root, path);
  const subject = `${owner.length < path.length ? "Each item of " : ""}${quote(String(owner.at(-1)))}`;
  const empty = node?.kind === "scalar" && node.value === null && path.join() !== "schedules";
  findings.atValue(
    path,
    empty ? `${subject} has no value. Give it one or remove it.` : `${subject} must be ${issue.message}.`,
  );
  findings.markBroken(owner);
  return [owner];
}

function remove(data: unknown, path: YamlPath): void {
  const parent = path.slice(0, -1).reduce((value, key) => Reflect.get(Object(value), key), data);
  Reflect.deleteProperty(Object(parent), path.at(-1) ?? "");
}

function fail(position: Position, message: string): never {
  throw new FileError([{ severity: "error", code: "config", message, position }]);
}

/** Parses and checks the file's shape. What is malformed is reported and left out, so that checking can go on. */
export function readWritten(text: string, name: string): { written: WrittenFile; findings: Findings } {
  const count = countWrittenSchedules(text);
  if (count > MAX_SCHEDULES) throw new UserError(`${name}: ${tooManySchedules(count)}`);

  const parsed = parseYaml(text, name);
  const [root, second] = parsed.documents;
  if (!root)
    fail({ file: name, line: 1, column: 1 }, "The file is empty. To declare no schedules, write `schedules: {}`.");
  if (second) fail(positionOf(second), "This is a second YAML document. Remove the --- and merge the two.");
  if (root.kind !== "map") fail(positionOf(root), "The file must be a map that has a `schedules:` key.");

  const findings = new Findings(root, parsed.findings);
  const data = toPlain(root);
  let result = fileSchema.safeParse(data);
  if (!result.success) {
    for (const path of result.error.issues.flatMap(specific).flatMap((issue) => report(issue, findings)))
      remove(data, path);
    result = fileSchema.safeParse(data);
  }
  if (!result.success) throw new FileError(findings.all);
  if (!result.data.schedules && !findings.isBroken(["schedules"])) {
    findings.atKey([], "The file has no `schedules:` key. To declare none, write `schedules: {}`.");
  }
  return { written: result.data, findings };
}
