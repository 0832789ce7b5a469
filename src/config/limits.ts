import { formatCount } from "../text/words.ts";

export const MAX_SCHEDULES = 50_000;

export const tooManySchedules = (count: number): string =>
  `This makes ${formatCount(count)} schedules, past the limit of ${formatCount(MAX_SCHEDULES)}. Shrink it or split it into files with their own scope.`;

function countInBraces(text: string): number {
  const start = /(?:^|[{,]\s*)"?schedules"?: *\{/m.exec(text);
  if (!start) return 0;
  let [depth, entries] = [1, 1];
  for (const [mark] of text
    .slice(start.index + start[0].length)
    .matchAll(/"[^"\n]*"|'[^'\n]*'|#.*|[[\]{}]|,(?!\s*\})/g)) {
    if (mark === "[" || mark === "{") depth++;
    else if ((mark === "]" || mark === "}") && --depth === 0) break;
    else if (mark === "," && depth === 1) entries++;
  }
  return entries;
}

/** Counts the keys under `schedules:` without parsing, which takes seconds for a file of that size. It may count low. */
export function countWrittenSchedules(text: string): number {
  const start = /^schedules:[ \t]*(?:#.*)?\n/m.exec(text);
  if (!start) return countInBraces(text);
  const rest = text.slice(start.index + start[0].length);
  const end = rest.search(/^[^\s#]/m);
  const block = end < 0 ? rest : rest.slice(0, end);
  const indent = /^ +(?=[^\s#])/m.exec(block)?.[0];
  return indent ? (block.match(new RegExp(`^${indent}[^\\s#]`, "gm"))?.length ?? 0) : 0;
}
