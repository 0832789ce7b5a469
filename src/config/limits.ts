export const MAX_SCHEDULES = 50_000;

export const tooManySchedules = (count: number): string =>
  `This makes ${count.toLocaleString("en")} schedules, past the limit of 50,000. Shrink it or split it into files with their own scope.`;

/** Counts the keys under `schedules:` without parsing, which takes seconds for a file of that size. */
export function countWrittenSchedules(text: string): number {
  const start = /^schedules:[ \t]*(?:#.*)?\n/m.exec(text);
  if (!start) return 0;
  const rest = text.slice(start.index + start[0].length);
  const end = rest.search(/^[^\s#]/m);
  const block = end < 0 ? rest : rest.slice(0, end);
  const indent = /^ +(?=[^\s#])/m.exec(block)?.[0];
  return indent ? (block.match(new RegExp(`^${indent}[^\\s#]`, "gm"))?.length ?? 0) : 0;
}
