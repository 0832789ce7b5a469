import { resolveSpread, usesSpread } from "../../cron/spread.ts";
import type { DeclaredParameter } from "../../schedule/schedule.ts";
import { looksSecret } from "../../schedule/secret.ts";
import { didYouMean } from "../../text/suggest.ts";
import { quote, quoteKey } from "../../text/words.ts";
import { childOf, type YamlEntry, type YamlNode } from "../../yaml/node.ts";
import { KEEP, keyMistake, refusalOf, type Settings, settingsMistake } from "../draft.ts";
import { hasFlag, isInheritanceFlag } from "./inherit.ts";
import type { Report } from "./report.ts";

const SCHEDULE_KEYS = ["cron", "cron_timezone", "ref", "active", "variables", "delete"];
const VARIABLE_KEYS = ["value", "variable_type"];

/** GitLabForm spreads these out, where GitLab's macros of the same name start on the hour. */
const ALIASES = new Map([
  ["@hourly", "H * * * *"],
  ["@daily", "H H * * *"],
  ["@weekly", "H H * * H"],
  ["@nightly", "H H(0-6) * * *"],
]);

function reportUnknown(node: YamlNode, what: string, known: readonly string[], report: Report): void {
  for (const [name, { key }] of report.entries(node, what)) {
    if (known.includes(name) || isInheritanceFlag(name)) continue;
    report.leaveOut(
      key,
      `the key ${quoteKey(name)} of ${what}.${didYouMean(name, known) || " Carry it over by hand."}`,
    );
  }
}

function readVariable({ key, value: node }: YamlEntry, report: Report): DeclaredParameter | undefined {
  const mistake = keyMistake(key.text);
  if (mistake) return report.error(key, mistake);
  const written = childOf(node, "value");
  if (!written) return report.error(key, `${key.text} has no \`value\`. Write it as ${key.text}: { value: … }.`);
  reportUnknown(node, key.text, VARIABLE_KEYS, report);
  const value = report.text(written, `The value of ${key.text}`) ?? "";
  const type = report.text(childOf(node, "variable_type"), "`variable_type`") ?? "env_var";
  if (type !== "env_var" && type !== "file") return report.error(key, "`variable_type` must be env_var or file.");
  if (value && looksSecret(key.text, value)) {
    report.note(key, `${key.text} looks secret and stays in GitLab, as { keep: true }.`);
    return KEEP;
  }
  if (written.kind === "scalar" && value && String(written.value) !== value)
    report.note(key, `${key.text} is kept as typed, but GitLabForm read it as ${written.value}. Check the plan.`);
  return { source: "file", value, type };
}

function readActive(node: YamlNode | undefined, report: Report): boolean {
  const text = report.text(node, "`active`") ?? "true";
  if (node && !/^(true|yes|on|y|false|no|off|n)$/i.test(text)) report.error(node, "`active` must be true or false.");
  return /^(true|yes|on|y)$/i.test(text);
}

/** One entry of a `schedules` section, whose key is the description. Undefined if it is not carried over. */
export function readSchedule({ key, value: node }: YamlEntry, report: Report): Settings | undefined {
  const name = quote(key.text);
  if (hasFlag(node, "delete", true))
    return report.leaveOut(key, `${name}: it has \`delete: true\`. If it still exists, delete it in GitLab.`);
  const field = (setting: string) => report.text(childOf(node, setting), `\`${setting}\``);
  const written = field("cron");
  if (written === undefined)
    return report.error(key, `${name} has no \`cron\`. Add one, such as cron: "0 2 * * *", or check the indentation.`);
  reportUnknown(node, name, SCHEDULE_KEYS, report);

  const variables = [...report.entries(childOf(node, "variables"), "`variables`")].flatMap(([variable, entry]) => {
    const parameter = isInheritanceFlag(variable) ? undefined : readVariable(entry, report);
    return parameter ? [[variable, parameter] as const] : [];
  });
  const cron = ALIASES.get(written.toLowerCase()) ?? written;
  const settings = {
    description: key.text,
    cron,
    timezone: field("cron_timezone") ?? "UTC",
    ref: field("ref"),
    active: readActive(childOf(node, "active"), report),
    variables: new Map(variables),
    inputs: new Map(),
  };
  const mistake =
    refusalOf(() => resolveSpread(cron, "", "")) ?? settingsMistake({ ...settings, cron: resolveSpread(cron, "", "") });
  if (mistake) return report.leaveOut(key, `${name}: ${mistake}`);
  if (usesSpread(cron))
    report.note(
      key,
      `schedsync picks other values for H than GitLabForm, so ${name} (${cron}) will move once. To keep its time, copy the cron from GitLab.`,
    );
  return settings;
}
