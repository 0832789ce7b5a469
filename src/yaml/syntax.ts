import { Composer, type CST, type Document, Lexer, type LineCounter, Parser } from "yaml";

/* The library's three stages, stopped early where a file would cost it seconds and gigabytes. */

export const MAX_DEPTH = 100;
export const TOO_DEEP = `This is nested too deeply, past the limit of ${MAX_DEPTH} levels. Flatten it.`;
export const MAX_SYNTAX_ERRORS = 50;

/** About 600,000 lines of `key: value`. The parser needs up to half a kilobyte for each token, blank ones too. */
const MAX_TOKENS = 5_000_000;
const MAX_VISIBLE_TOKENS = 2_000_000;

type Refuse = (offset: number, message: string) => never;

/** Whether a file within the size limit still has too much structure to parse. */
function isTooDense(text: string): boolean {
  if (text.length <= MAX_VISIBLE_TOKENS) return false;
  let [tokens, visible] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    // Blanks, and the lexer's own markers, are the characters up to the space.
    if (token.charCodeAt(0) > 32) visible++;
    if (++tokens > MAX_TOKENS || visible > MAX_VISIBLE_TOKENS) return true;
  }
  return false;
}

function* tokensOf(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  let errors = 0;
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error" && ++errors === MAX_SYNTAX_ERRORS) return;
    }
    // The stack holds the document and the innermost value too.
    if (parser.stack.length > MAX_DEPTH + 2) refuse(parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

/** There is always a document, so that no error is left without one to hold it. */
export function parseDocuments(text: string, schema: string, lines: LineCounter, refuse: Refuse): Document.Parsed[] {
  if (isTooDense(text)) refuse(0, "This file is past the limit of about a million values. Split it.");
  const composer = new Composer({ schema, uniqueKeys: false, merge: false });
  return [...composer.compose(tokensOf(text, lines, refuse), true, text.length)];
}
