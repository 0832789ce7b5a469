import { type Finding, type Position, UserError } from "../errors.ts";
import { keyPosition, valuePosition, type YamlNode, type YamlPath } from "../yaml/node.ts";

/** Past this many, the rest are surely the same mistake again. */
export const MAX_FINDINGS = 200;

/** Collects what is wrong with one file, so that it can all be reported at once. */
export class Findings {
  readonly root: YamlNode;
  readonly #found = new Map<string, Finding>();
  readonly #broken = new Set<string>();

  constructor(root: YamlNode, found: readonly Finding[]) {
    this.root = root;
    for (const finding of found) this.add(finding);
  }

  get all(): Finding[] {
    return [...this.#found.values()];
  }

  get full(): boolean {
    return this.#found.size >= MAX_FINDINGS;
  }

  add(finding: Finding): void {
    if (this.full) return;
    const { position, message } = finding;
    const last = this.#found.size === MAX_FINDINGS - 1 ? ` Checking stops at ${MAX_FINDINGS} errors.` : "";
    this.#found.getOrInsert(`${position.line}:${position.column}:${message}`, { ...finding, message: message + last });
  }

  at(position: Position, message: string): void {
    this.add({ severity: "error", code: "config", message, position });
  }

  atKey(path: YamlPath, message: string): void {
    this.at(keyPosition(this.root, path), message);
  }

  atValue(path: YamlPath, message: string): void {
    this.at(valuePosition(this.root, path), message);
  }

  /** Runs a check that throws, and reports its message at a position. */
  attempt<T>(position: () => Position, check: () => T): T | undefined {
    try {
      return this.full ? undefined : check();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.at(position(), error.message);
      return undefined;
    }
  }

  /** Notes that a setting was thrown out, so that its absence is not reported as a second mistake. */
  markBroken(path: YamlPath): void {
    this.#broken.add(path.join("\n"));
  }

  isBroken(path: YamlPath): boolean {
    return this.#broken.has(path.join("\n"));
  }
}
