import { UserError } from "../../errors.ts";
import { NO_BREAK_SPACE } from "../../yaml/hints.ts";

/* No message here quotes the line, which may hold a password. */

export interface Assignment {
  kind: "variable";
  key: string;
  value: string;
}

export interface JobLine {
  kind: "job";
  /** A macro, or five fields. */
  times: string[];
  user: string | undefined;
  /** Such as cronie's `-n`, which mails only on failure. */
  flags: string | undefined;
  command: string;
  /** The lines after an unescaped `%`, which cron sends to standard input. */
  input: string[] | undefined;
}

const ASSIGNMENT = /^(?:"([^"=]*)"|'([^'=]*)'|([^ \t=]+))[ \t]*=[ \t]*(.*)$/s;
const NO_BREAK =
  "This line has a no-break space, which cron does not count as a space. Retype it with ordinary spaces.";
const EXAMPLE = 'Write minute, hour, day of the month, month, weekday and a command, such as "0 2 * * * backup.sh".';

function readAssignment([, double, single, bare, rest = ""]: RegExpExecArray): Assignment {
  const key = double ?? single ?? bare ?? "";
  if (NO_BREAK_SPACE.test(key + rest.slice(0, 1) + rest.slice(-1))) throw new UserError(NO_BREAK);
  if (/^[“”‘’„]/.test(rest)) throw new UserError('The value has curly quotes. Use straight ones (").');
  const [first = ""] = rest;
  if (!/["']/.test(first)) return { kind: "variable", key, value: rest };
  if (rest.indexOf(first, 1) === rest.length - 1) return { kind: "variable", key, value: rest.slice(1, -1) };
  throw new UserError("A quoted value must end with its closing quote, with no comment after it. Correct the quotes.");
}

/** Splits at each `%` that no backslash escapes. A backslash before anything else stays, and shields that character. */
function splitAtPercent(text: string): string[] {
  return text.replace(/\\.|%/gs, (match) => (match === "%" ? "\n" : match === "\\%" ? "%" : match)).split("\n");
}

function readJob(text: string, system: boolean): JobLine {
  const count = text.startsWith("@") ? 1 : 5;
  const head = text.split(/[ \t]+/, count + Number(system));
  if (NO_BREAK_SPACE.test(head.join(""))) throw new UserError(NO_BREAK);
  const rest = head.reduce((left, word) => left.slice(word.length).replace(/^[ \t]+/, ""), text);
  const user = system ? head[count] : undefined;
  if (user !== undefined && !/^\w[\w.@:$-]*$/.test(user))
    throw new UserError("With --system, a user's name must follow the times. Add it, or leave out --system.");
  if (NO_BREAK_SPACE.test(rest.slice(0, 1))) throw new UserError(NO_BREAK);
  if (/^[*?]/.test(rest)) throw new UserError(`This line has more than five time fields. ${EXAMPLE}`);

  const [flags = ""] = /^(?:-[nqs]{1,3}[ \t]+){1,3}/.exec(rest) ?? [];
  const [command = "", ...input] = splitAtPercent(rest.slice(flags.length));
  if (command.trim() === "") {
    const fix = system ? "With --system, the user's name and a command follow the times." : EXAMPLE;
    throw new UserError(`This line has too few fields or no command. ${fix}`);
  }
  const piped = input.length > 0;
  // cron ends the input with one line break, whether or not a last % wrote it.
  if (input.at(-1) === "") input.pop();
  return {
    kind: "job",
    times: head.slice(0, count),
    user,
    flags: flags.trim() || undefined,
    command,
    input: piped ? input : undefined,
  };
}

/** One line as Vixie cron and cronie read it. Undefined for a comment or a blank line. */
export function readLine(line: string, system: boolean): Assignment | JobLine | undefined {
  if (/^\s*(#|$)/.test(line)) return undefined;
  const text = line.replace(/^[ \t]+|(?<![ \t\\])[ \t]+$/g, "");
  if (NO_BREAK_SPACE.test(text.slice(0, 1))) throw new UserError(NO_BREAK);
  const assignment = text.startsWith("@") ? null : ASSIGNMENT.exec(text);
  if (assignment) return readAssignment(assignment);
  if (/^export[ \t]/.test(text)) throw new UserError("cron has no `export`. Write the line as NAME=value.");
  // A leading - only keeps the job out of cronie's log.
  if (/^-?[\d*~@]/.test(text)) return readJob(text.replace(/^-/, ""), system);
  throw new UserError(`This is neither a job, a NAME=value line nor a comment (#). ${EXAMPLE}`);
}
