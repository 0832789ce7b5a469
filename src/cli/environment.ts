import { statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { UserError } from "../errors.ts";
import { readTextFile } from "../text/file.ts";
import { NO_BREAK_HINT, NO_BREAK_SPACE } from "../yaml/hints.ts";

/** An environment variable's value. Empty counts as unset: that is how a blank line of `.env.example` or a missing CI variable arrives. */
export type Environment = (name: string) => string | undefined;

/** Lines that would parse without an error, to something other than what they say. */
function lineMistake(line: string): string | undefined {
  const [key = "", value = ""] = line.split(/=(.*)/);
  if (NO_BREAK_SPACE.test(key + value.slice(0, 1) + value.slice(-1))) return NO_BREAK_HINT;
  if (!line.includes("=")) return "Write the line as KEY=value.";
  if (/^\s*[“”‘’„]/.test(value)) return 'The value has curly quotes. Use straight ones (").';
  return /^\s*[^\s"'`#][^#]*(?<!\s)#/.test(value) ? "A # would cut this value short. Put quotes around it." : undefined;
}

function readDotEnv(cwd: string): Environment {
  const path = join(cwd, ".env");
  // A Python virtual environment is often a directory of this name.
  const text = statSync(path, { throwIfNoEntry: false })?.isFile() ? readTextFile(path, ".env") : "";
  const values = new Map(Object.entries(parseEnv(text)));
  const lines = text.split("\n");
  return (name) => {
    const assignment = new RegExp(`^\\s*(export\\s+)?${RegExp.escape(name)}\\s*[=:]`);
    const index = lines.findLastIndex((line) => assignment.test(line));
    const mistake = index < 0 ? undefined : lineMistake(lines[index] ?? "");
    if (mistake) throw new UserError(`.env:${index + 1}: ${name}: ${mistake}`);
    return values.get(name);
  };
}

/** In CI `.env` is not read: a checked-out file must not choose where a job's token is sent. */
export function readEnvironment(variables: NodeJS.ProcessEnv, cwd: string): Environment {
  const known = new Map<string, string | undefined>();
  let dotEnv: Environment | undefined;
  const fromFile = (name: string) => (variables["CI"] === "true" ? undefined : (dotEnv ??= readDotEnv(cwd))(name));
  return (name) =>
    known.getOrInsertComputed(
      name,
      () => (Object.hasOwn(variables, name) && variables[name]) || fromFile(name) || undefined,
    );
}
