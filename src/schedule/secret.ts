import { inspect } from "node:util";

export const HIDDEN = "(hidden)";

/** A value that cannot be printed by accident: it takes a call to `reveal`. */
export class Secret<T = string> {
  readonly #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  reveal(): T {
    return this.#value;
  }

  toString(): string {
    return HIDDEN;
  }

  toJSON(): string {
    return HIDDEN;
  }

  [inspect.custom](): string {
    return HIDDEN;
  }
}

const SECRET_KEY =
  /secret|token|passw|passphrase|credential|private|api_?key|webhook|((?<!by|com)pass|pwd)($|_)|(^|_)(key|pw|auth|dsn|cert|salt|pat)s?($|_)/i;
const SECRET_VALUES = [
  /\b(gl(pat|dt|rtr?|cbt|ptt|ft|imt|agent|oas|soat|ffct|wt)-|gh[pousr]_|github_pat_|xox[a-z]-|hvs\.|AIza)[\w.-]{10}/,
  // These prefixes start ordinary names too, which have no long run with a digit or a capital.
  /\b([sr]k[-_]|npm_|pypi-|dapi)[\w-]{0,12}?(?=[a-z]{0,20}[A-Z\d])[A-Za-z\d]{10}/,
  /\b(AKIA|ASIA)[A-Z\d]{16}\b/,
  /\beyJ[\w-]{8,200}\.[\w-]{8}/,
  /-----BEGIN [A-Z ]{0,40}PRIVATE KEY/,
  /:\/\/[^\s/@]{1,300}@/,
  /hooks\.slack\.com\/|\/webhooks?\/|webhook\.office\.com/,
  /(passw(or)?d|pwd|secret|token|api[_-]?key|accountkey|\bsig)["']?\s?[=:]\s?["']?[^\s"'$]/i,
  /\b(Bearer|Basic) [\w.+/=-]{8}/,
];

/** A long unbroken run of letters and digits, as keys and hashes are and names and paths are not. */
const looksRandom = (value: string): boolean =>
  (value.match(/[A-Za-z\d+=]{24,}/g) ?? []).some((run) => /\d/.test(run) && /[A-Za-z]/.test(run));

/** A guess from the value alone, which errs towards hiding. */
export const holdsCredential = (value: string): boolean =>
  SECRET_VALUES.some((shape) => shape.test(value)) || looksRandom(value);

/** `PIPELINE_NAME` shows in every plan. */
export const looksSecret = (key: string, value: string): boolean =>
  key !== "PIPELINE_NAME" && (SECRET_KEY.test(key) || holdsCredential(value));
