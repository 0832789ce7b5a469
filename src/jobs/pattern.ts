import { RE2JS } from "re2js";

/** RE2, as in GitLab, so that no pattern in somebody's merge request can take long. */
export interface Pattern {
  test: (text: string) => boolean;
}

const compiled = new Map<string, Pattern | undefined>();

function compile(source: string): Pattern | undefined {
  return compiled.getOrInsertComputed(source, () => {
    try {
      const pattern = RE2JS.compile(source);
      const answers = new Map<string, boolean>();
      return { test: (text) => answers.getOrInsertComputed(text, () => pattern.test(text)) };
    } catch {
      return undefined;
    }
  });
}

const SLASHED = /^\/(.*)\/([ismU]*)\n?$/;

export const isSlashed = (text: string): boolean => SLASHED.test(text);

/** From `/source/flags`; undefined for other text and for what RE2 rejects. */
export function slashedPattern(text: string): Pattern | undefined {
  const [, source, flags] = SLASHED.exec(text) ?? [];
  return source === undefined ? undefined : compile(`${flags ? `(?${flags})` : ""}${source.replaceAll("\\/", "/")}`);
}

function translate(glob: string, pieces: RegExp, meaning: (piece: string) => string | undefined): Pattern | undefined {
  return compile(`^(?:${glob.replace(pieces, (piece) => meaning(piece) ?? RE2JS.quote(piece))})$`);
}

const INCLUDE_WILDCARDS: Record<string, string> = { "**": ".*", "*": "[^/]*" };

/** `include:local` has two wildcards only. The slashes around `**` still count, so there it is at least one folder. */
export const includeGlob = (glob: string): Pattern | undefined =>
  translate(glob, /\*\*?|[^*]+/g, (piece) => (piece.startsWith("*") ? INCLUDE_WILDCARDS[piece] : undefined));

/** `rules:exists` follows Ruby's `File.fnmatch`, where `**` crosses folders only as a whole segment before a slash. */
export function existsGlob(glob: string): Pattern | undefined {
  let braces = 0;
  return translate(glob, /(?<=^|[/{,])\*\*\/|\*+|\[[^[\]]+\]|\\?./gsu, (piece) => {
    if (piece === "**/") return "(?:.*/)?";
    if (piece.startsWith("*")) return "[^/]*";
    if (piece === "?") return "[^/]";
    if (piece.length > 1 && piece.startsWith("[")) return piece.replace("[!", "[^");
    if (piece.startsWith("\\")) return RE2JS.quote(piece.slice(1));
    if (piece === "{") braces++;
    if (braces === 0) return undefined;
    if (piece === "}") braces--;
    return { "{": "(?:", ",": "|", "}": ")" }[piece];
  });
}
