import { Lexer } from "yaml";

/** About 600,000 lines of `key: value`. The parser needs up to half a kilobyte for each token. */
const MAX_TOKENS = 5_000_000;
const MAX_OPEN_BRACKETS = 1000;
/** Text with no more separators than this cannot run the parser out of memory. */
const ALWAYS_FITS = 700_000;

/** Whether a file within the size limit still has too much structure to parse. Only its tokens are looked at. */
export function isTooDense(text: string): boolean {
  if (text.length - text.replace(/[\n,[{]|-(?= )/g, "").length <= ALWAYS_FITS) return false;
  let [tokens, open] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    if (token === "[" || token === "{") open++;
    else if (token === "]" || token === "}") open--;
    if (++tokens > MAX_TOKENS || open > MAX_OPEN_BRACKETS) return true;
  }
  return false;
}
