import { hash } from "node:crypto";
import { type Finding, isError } from "../errors.ts";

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
