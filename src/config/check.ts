import { parsePattern } from "../cron/cron.ts";
import { resolveSpread, usesSpread } from "../cron/spread.ts";
import { resolveZone } from "../cron/zone.ts";
import { type FileIdentity, hasDescriptionMark, scheduleId } from "../schedule/identity.ts";
import { shortRef } from "../schedule/ref.ts";
import { type DeclaredSchedule, INPUT_LIMIT, overflowsInput } from "../schedule/schedule.ts";
import { quote, quoteKey } from "../text/words.ts";
import type { Findings } from "./findings.ts";

type Rule = (schedule: DeclaredSchedule, findings: Findings, file: FileIdentity) => void;

/** Leaves room for `backfill ID TICK` in a pipeline's name, which has 255 characters. */
const MAX_ID_LENGTH = 225;
const MAX_INPUTS = 20;

/** What is wrong with a schedule's, scope's or environment's name, which together make its id. */
export function nameMistake(name: string): string | undefined {
  if (!/^[\p{L}\p{M}\p{N} _.-]+$/u.test(name) || name !== name.trim()) {
    return `${quote(name)} is not a valid name. Use letters, digits, _ . - and ordinary spaces between them.`;
  }
  return name.endsWith(" updating")
    ? `${quote(name)} cannot end in " updating", which marks an unfinished schedule. Rename it.`
    : undefined;
}

export function refMistake(ref: string): string | undefined {
  // oxlint-disable-next-line no-control-regex -- Git forbids control characters in a ref
  const malformed = /^$|^[./]|[\0- \x7F~^:?*[\\]|\.\.|\/[./]|[./]$/.test(shortRef(ref));
  return malformed ? `${quote(ref)} is not a valid branch or tag name. Write one such as "main".` : undefined;
}

const validName: Rule = ({ name, renamedFrom, locate }, findings, file) => {
  const tooLong = scheduleId(file, name).length > MAX_ID_LENGTH;
  const mistake = tooLong
    ? `A name with its scope and environment has at most ${MAX_ID_LENGTH} characters. Shorten it.`
    : nameMistake(name);
  if (mistake) findings.at(locate(), mistake);
  for (const former of renamedFrom.flatMap((text) => nameMistake(text) ?? []))
    findings.at(locate("renamed_from"), former);
};

const validDescription: Rule = ({ description, locate }, findings) => {
  if (description.trim() === "")
    findings.at(locate("description"), "GitLab needs a description. Write one, or remove the key to use the name.");
  if (hasDescriptionMark(description))
    findings.at(locate("description"), "Remove [schedsync:…] from the description; `apply` adds it where needed.");
};

const validTimes: Rule = ({ name, cron, timezone, locate }, findings) => {
  findings.attempt(
    () => locate("cron"),
    () => parsePattern(usesSpread(cron) ? resolveSpread(cron, "", name) : cron),
  );
  findings.attempt(
    () => locate("timezone"),
    () => resolveZone(timezone),
  );
};

const validRef: Rule = ({ ref, locate }, findings) => {
  const mistake = ref === undefined ? undefined : refMistake(ref);
  if (mistake) findings.at(locate("ref"), mistake);
};

export function variableKeyMistake(key: string): string | undefined {
  if (/^SCHEDSYNC_(ID|BACKFILL)$/.test(key)) return `${key} is set by schedsync itself. Remove it.`;
  if (/^\w{1,255}$/.test(key)) return undefined;
  return `${quoteKey(key)} is not a valid variable key. GitLab allows up to 255 ASCII letters, digits and _.`;
}

const validVariables: Rule = ({ variables, locate }, findings) => {
  for (const key of variables.keys()) {
    const mistake = variableKeyMistake(key);
    if (mistake) findings.at(locate("variables", key), mistake);
  }
};

const validInputs: Rule = ({ inputs, dateInput, locate }, findings) => {
  if (inputs.size > MAX_INPUTS)
    findings.at(locate(), `GitLab allows ${MAX_INPUTS} inputs and this has ${inputs.size}. Remove some.`);
  if (dateInput?.trim() === "") findings.at(locate("date_input"), "`date_input` needs the name of an input.");
  for (const [name, input] of inputs) {
    if (name === "" || name.length > 255)
      findings.at(locate("inputs", name), "An input's name has 1 to 255 characters. Rename it.");
    if (input.source === "file" && overflowsInput(input.value)) findings.at(locate("inputs", name), INPUT_LIMIT);
  }
};

const RULES = [validName, validDescription, validTimes, validRef, validVariables, validInputs];

function checkNames(schedules: readonly DeclaredSchedule[], findings: Findings): void {
  const names = new Set<string>();
  for (const { name, locate } of schedules) {
    if (names.has(name.normalize()))
      findings.at(locate(), `Two schedules are named ${quote(name)}. With a matrix, put each \${{ key }} in the name.`);
    names.add(name.normalize());
  }
  const claimed = new Map<string, string>();
  for (const { name, renamedFrom, locate } of schedules) {
    for (const former of renamedFrom) {
      const other = claimed.getOrInsert(former, name);
      if (other !== name)
        findings.at(
          locate("renamed_from"),
          `${quote(other)} and ${quote(name)} were not both ${quote(former)}. Keep one \`renamed_from\`.`,
        );
      // Its backfills would count for both schedules.
      else if (former !== name && names.has(former.normalize())) {
        findings.at(locate("renamed_from"), `${quote(former)} is still declared. Remove it or this \`renamed_from\`.`);
      }
    }
  }
}

export function checkDeclared(schedules: readonly DeclaredSchedule[], file: FileIdentity, findings: Findings): void {
  for (const schedule of schedules) for (const rule of RULES) rule(schedule, findings, file);
  checkNames(schedules, findings);
}
