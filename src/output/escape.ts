/** Control characters and direction overrides become visible escapes, so that text cannot move the cursor or forge a line. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu, (character) => {
    if (character === "\n") return "\\n";
    return character === "\t" ? "\\t" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/** For a message of our own that has several lines. */
export const printableLines = (text: string): string => text.split("\n").map(printable).join("\n");

/** A fence that nothing inside can close. GitLab runs no quick action and sends no mention from within one. */
export function codeBlock(lines: readonly string[], language: string): string {
  const body = lines.join("\n");
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}

export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
