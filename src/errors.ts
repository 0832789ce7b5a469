/** A failure the user can act on. Its message is printed as it is, with no stack. */
export class UserError extends Error {
  override name = "UserError";
}

export interface Position {
  file: string;
  line: number;
  column: number;
}

/** Something wrong in a file. `code` is stable, for reports that track findings over time. */
export interface Finding {
  severity: "error" | "warning";
  code: string;
  message: string;
  position: Position;
}

export function formatFinding({ severity, message, position }: Finding): string {
  return `${position.file}:${position.line}:${position.column}: ${severity === "warning" ? "warning: " : ""}${message}`;
}

export const isError = (finding: Finding): boolean => finding.severity === "error";

/** In file order, each once: a mistake in a template would otherwise repeat for every schedule that extends it. */
export function tidyFindings(findings: readonly Finding[]): Finding[] {
  const distinct = new Map(findings.map((finding) => [formatFinding(finding), finding]));
  return [...distinct.values()].sort(
    ({ position: a }, { position: b }) =>
      Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line || a.column - b.column,
  );
}

export class FileError extends UserError {
  readonly findings: readonly Finding[];

  constructor(findings: readonly Finding[]) {
    const tidy = tidyFindings(findings);
    super(tidy.map(formatFinding).join("\n"));
    this.findings = tidy;
  }
}

export const messageOf = (error: unknown): string => (Error.isError(error) ? error.message : String(error));
