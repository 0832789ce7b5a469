import type { YAMLError } from "yaml";

export const NO_BREAK_SPACE = /[\u00A0\u2007\u202F\u3000]/;

export const NO_BREAK_HINT =
  "This line has a no-break space, which YAML does not count as a space. Retype it with ordinary spaces.";

/** YAML reads `*` as an alias and reserves `@`, and its own messages for that say nothing of cron. */
export function quoteHint(line: string): string | undefined {
  const value = /\bcron:\s+([*@][^#}]*)/.exec(line)?.[1]?.trim();
  if (value === undefined || /^\*[a-z_][\w-]*$/i.test(value)) return undefined;
  return `A cron that starts with ${value[0]} needs quotes in YAML. Write cron: "${value.slice(0, 80)}".`;
}

/** The cause of a syntax error, where its line shows it. */
export function lineHint(error: YAMLError, line: string): string | undefined {
  if (NO_BREAK_SPACE.test(line)) return NO_BREAK_HINT;
  if (line.startsWith("```")) return "This is a Markdown code fence, not YAML. Remove the line.";
  if (error.code === "TAB_AS_INDENT" || /^ *\t/.test(line))
    return "YAML does not allow tabs as indentation. Use spaces.";
  if (error.code === "BLOCK_AS_IMPLICIT_KEY")
    return 'This is not valid YAML. Check the indentation, and put quotes around a value that holds ": ".';
  return quoteHint(line);
}

/** The parser's message without its excerpt, which could show a neighbouring line's secret. */
export const parserMessage = ({ message }: YAMLError): string =>
  `This is not valid YAML: ${message.split("\n")[0]?.replace(/: ".*/, "")}. Check the indentation and quotes.`;
