import { type Pattern, slashedPattern } from "./pattern.ts";

export type Operand =
  | { kind: "variable"; name: string }
  | { kind: "literal"; value: string | boolean | null }
  | { kind: "pattern"; pattern: Pattern };

export interface Comparison {
  kind: "==" | "!=" | "=~" | "!~";
  left: Operand;
  right: Operand;
}

export type Expression =
  | Operand
  | Comparison
  | { kind: "!"; operand: Expression }
  | { kind: "&&" | "||"; left: Expression; right: Expression };

export interface Unreadable {
  kind: "unreadable";
  problem: string;
}

/** Well above GitLab's own limit on tokens, and low enough for the stack. */
const MAX_TOKENS = 1000;
const MAX_LENGTH = 20_000;

/** Strings have no escapes and stay on one line. A pattern needs two characters between its slashes. */
const TOKEN =
  /\s*(\$\w+|"[^"\n]*"|'[^'\n]*'|\/(?:[^/]|\\\/)+[^\\]\/[ismU]*|null|true\b|false\b|[=!][=~]|&&|\|\||[()!])/y;

const KEYWORDS = new Map([
  ["null", null],
  ["true", true],
  ["false", false],
]);

class SyntaxProblem extends Error {}

function tokenize(text: string): string[] {
  if (text.length > MAX_LENGTH) throw new SyntaxProblem("it is too long");
  const tokens: string[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length;) {
    const token = TOKEN.exec(text)?.[1];
    if (token === undefined) throw new SyntaxProblem("it holds text that is no variable, string, pattern or operator");
    if (tokens.push(token) > MAX_TOKENS) throw new SyntaxProblem("it is too long");
  }
  return tokens;
}

function operand(token = ""): Operand {
  if (token.startsWith("$")) return { kind: "variable", name: token.slice(1) };
  if (token.startsWith('"') || token.startsWith("'")) return { kind: "literal", value: token.slice(1, -1) };
  if (token.startsWith("/")) {
    const pattern = slashedPattern(token);
    if (!pattern) throw new SyntaxProblem("its pattern is not valid RE2");
    return { kind: "pattern", pattern };
  }
  const value = KEYWORDS.get(token);
  if (value === undefined) throw new SyntaxProblem("a value is missing");
  return { kind: "literal", value };
}

const isOperand = (node: Expression): node is Operand =>
  node.kind === "variable" || node.kind === "literal" || node.kind === "pattern";

function parseTokens(tokens: readonly string[]): Expression {
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;

  function unary(): Expression {
    if (take("!")) return { kind: "!", operand: unary() };
    if (!take("(")) return operand(tokens[at++]);
    const inner = or();
    if (!take(")")) throw new SyntaxProblem("a parenthesis is not closed");
    return inner;
  }

  function comparison(): Expression {
    const left = unary();
    const kind = (["==", "!=", "=~", "!~"] as const).find(take);
    if (!kind) return left;
    const right = unary();
    if (!isOperand(left) || !isOperand(right)) throw new SyntaxProblem("it compares the result of another operator");
    return { kind, left, right };
  }

  function chain(kind: "&&" | "||", next: () => Expression): Expression {
    let left = next();
    while (take(kind)) left = { kind, left, right: next() };
    return left;
  }

  const or = (): Expression => chain("||", () => chain("&&", comparison));

  const expression = or();
  if (at < tokens.length) throw new SyntaxProblem("an operator is missing or out of place");
  return expression;
}

const parsed = new Map<string, Expression | Unreadable>();

/** The language of `rules:if` and `only:variables`. Each text is parsed once. */
export function parseExpression(text: string): Expression | Unreadable {
  return parsed.getOrInsertComputed(text, () => {
    try {
      return parseTokens(tokenize(text.trim()));
    } catch (error) {
      if (error instanceof SyntaxProblem) return { kind: "unreadable", problem: error.message };
      throw error;
    }
  });
}

/** Each use of a variable: the text that `==` or `!=` compares it with, or undefined for any other use. */
export function usesOf(node: Expression, variable: string): (string | undefined)[] {
  if (isOperand(node)) return node.kind === "variable" && node.name === variable ? [undefined] : [];
  if (node.kind === "!") return usesOf(node.operand, variable);
  const uses = [...usesOf(node.left, variable), ...usesOf(node.right, variable)];
  if (node.kind !== "==" && node.kind !== "!=") return uses;
  const text = [node.left, node.right].find((side) => side.kind === "literal")?.value;
  return typeof text === "string" ? uses.map(() => text) : uses;
}
