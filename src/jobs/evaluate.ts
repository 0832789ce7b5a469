import type { Comparison, Expression, Operand } from "./expression.ts";
import { isSlashed, type Pattern, slashedPattern } from "./pattern.ts";
import { isUnknown, not, type Text, type Truth, type Unknown, unknown } from "./unknown.ts";

export type Lookup = (name: string) => Text;

type Value = Text | boolean | Pattern;

const MISMATCH = unknown("a rule compares values of different types, which GitLab versions treat differently");
const BAD_PATTERN = unknown("a variable holds a pattern that is not valid RE2");

function valueOf(operand: Operand, lookup: Lookup): Value {
  if (operand.kind === "variable") return lookup(operand.name);
  return operand.kind === "literal" ? operand.value : operand.pattern;
}

/** Certain when every value that is left gives the same answer. */
function forEachPossible(value: Unknown, test: (text: string | null) => Truth): Truth {
  const [first = value, ...rest] = value.among?.map(test) ?? [];
  return rest.every((truth) => truth === first) ? first : value;
}

function equalsUnknown(value: Unknown, other: Value): Truth {
  // Two variables that both hold the default branch are equal, whatever its name is.
  if (value === other && value.atLeast) return true;
  if ((other === null && value.atLeast) || (other === "" && value.atLeast === "filled")) return false;
  return forEachPossible(value, (text) => equals(text, other));
}

function equals(left: Value, right: Value): Truth {
  if (isUnknown(left)) return equalsUnknown(left, right);
  if (isUnknown(right)) return equalsUnknown(right, left);
  if (left === null || right === null) return left === right;
  return typeof left === typeof right && typeof left !== "object" ? left === right : MISMATCH;
}

export function matches(left: Value, right: Value): Truth {
  if (right === null) return false;
  if (isUnknown(right)) return right;
  if (isUnknown(left)) return forEachPossible(left, (text) => matches(text, right));
  const text = left ?? "";
  if (typeof text !== "string" || typeof right === "boolean") return MISMATCH;
  if (typeof right !== "string") return right.test(text);
  // Without slashes, GitLab looks for the left side within the right side.
  return isSlashed(right) ? (slashedPattern(right)?.test(text) ?? BAD_PATTERN) : right.includes(text);
}

function compare({ kind, left, right }: Comparison, lookup: Lookup): Truth {
  const test = kind === "==" || kind === "!=" ? equals : matches;
  const truth = test(valueOf(left, lookup), valueOf(right, lookup));
  return kind === "==" || kind === "=~" ? truth : not(truth);
}

/**
 * GitLab joins operands with Ruby's `&&` and `||`, for which a blank string is true, and only then asks whether the
 * result is blank. So a result is one of three kinds, and an unknown one is a set of them.
 */
const ABSENT = 1;
const BLANK = 2;
const PRESENT = 4;

function kindsOf(value: Value): number {
  if (value === null || value === false) return ABSENT;
  if (typeof value === "string") return value.trim() === "" ? BLANK : PRESENT;
  if (!isUnknown(value)) return PRESENT;
  if (value.among) return value.among.reduce((kinds, text) => kinds | kindsOf(text), 0);
  return value.atLeast === "filled" ? PRESENT : PRESENT | BLANK | (value.atLeast ? 0 : ABSENT);
}

const isSettled = (kinds: number): boolean => kinds === PRESENT || !(kinds & PRESENT);

/** `doubts` collects the unknowns that the result may hang on. */
function possibleKinds(node: Expression, lookup: Lookup, doubts: Unknown[]): number {
  switch (node.kind) {
    case "&&":
    case "||": {
      const before = doubts.length;
      const left = possibleKinds(node.left, lookup, doubts);
      const final = node.kind === "&&" ? ABSENT : BLANK | PRESENT;
      const kinds = (left & final) | (left & ~final ? possibleKinds(node.right, lookup, doubts) : 0);
      if (kinds === ABSENT || kinds === PRESENT) doubts.length = before;
      return kinds;
    }
    case "!": {
      const kinds = possibleKinds(node.operand, lookup, doubts);
      return (kinds & PRESENT ? ABSENT : 0) | (kinds & ~PRESENT ? PRESENT : 0);
    }
    case "variable":
    case "literal":
    case "pattern": {
      const value = valueOf(node, lookup);
      const kinds = kindsOf(value);
      if (isUnknown(value) && kinds !== PRESENT) doubts.push(value);
      return kinds;
    }
    default: {
      const truth = compare(node, lookup);
      if (typeof truth === "boolean") return truth ? PRESENT : ABSENT;
      doubts.push(truth);
      return PRESENT | ABSENT;
    }
  }
}

export function evaluate(expression: Expression, lookup: Lookup): Truth {
  const doubts: Unknown[] = [];
  const kinds = possibleKinds(expression, lookup, doubts);
  return isSettled(kinds) ? kinds === PRESENT : (doubts[0] ?? MISMATCH);
}
