import { hash } from "node:crypto";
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

/** GitLab's Code Quality report. A fingerprint leaves out the line, so that a finding that only moves is not new. */
export function codeQuality(findings: readonly Finding[], pathInRepository: (file: string) => string) {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const path = pathInRepository(finding.position.file);
    const identity = [path, finding.code, finding.message].join("\n");
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return {
      description: finding.message,
      check_name: `schedsync/${finding.code}`,
      fingerprint: hash("sha256", `${identity}\n${seen.get(identity)}`),
      severity: isError(finding) ? "major" : "minor",
      location: { path, lines: { begin: finding.position.line } },
    };
  });
}
