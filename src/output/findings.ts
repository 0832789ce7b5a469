import { type Finding, formatFinding, isError, tidyFindings } from "../errors.ts";
import { plural } from "../text/words.ts";

const MAX_WARNINGS = 50;

export function findingLines(findings: readonly Finding[]): string[] {
  const tidy = tidyFindings(findings);
  const cut = new Set(tidy.filter((finding) => !isError(finding)).slice(MAX_WARNINGS));
  const more =
    cut.size > 0
      ? [`… and ${plural(cut.size, "more warning")}. \`schedsync validate --format json\` lists them all.`]
      : [];
  return [...tidy.filter((finding) => !cut.has(finding)).map(formatFinding), ...more];
}
