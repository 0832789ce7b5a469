import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { evaluate } from "../../src/jobs/evaluate.ts";
import { parseExpression } from "../../src/jobs/expression.ts";
import { unknown } from "../../src/jobs/unknown.ts";

const VARIABLES = { A: "abc", EMPTY: "", UNSET: null, RE: "/^A/i", BAD: "/(?=a)/", LIST: "x abc y" };
const lookup = (name) => (name in VARIABLES ? VARIABLES[name] : unknown(name, name === "SET" ? "set" : undefined));

function answer(text, variables = lookup) {
  const expression = parseExpression(text);
  if (expression.kind === "unreadable") return "unreadable";
  const truth = evaluate(expression, variables);
  return truth.reason ?? truth;
}

test.each([
  ["$A", true],
  ["$EMPTY", false],
  ["$UNSET", false],
  [`$A == "abc" && 'abc' == $A`, true],
  ["$UNSET == null && $EMPTY != null", true],
  [`$UNSET == ""`, false],
  [`$A == "$A"`, false],
  ["$A =~ /^AB/", false],
  ["$A =~ /^AB/i", true],
  ["$A !~ /^ab/", false],
  [String.raw`"a/b" =~ /^a\/b$/ && $A =~ /bc/`, true],
  ["$UNSET =~ /^$/", true],
  ["$A =~ $RE", true],
  ["$A =~ $LIST", true],
  ["$LIST =~ $A", false],
  ["$A =~ $UNSET", false],
  ["$A !~ $UNSET", true],
  ["$A || $UNSET && $UNSET", true],
  ["($A || $UNSET) && $UNSET", false],
  ["$EMPTY && $A", true],
  ["$EMPTY || $A", false],
  [`!$EMPTY && !($A == "x")`, true],
  ["$A\n  && $A\n", true],
  ["true == true", true],
  [`$X == "a"`, "X"],
  [`$X == "a" && $UNSET`, false],
  [`$X == "a" || $A`, true],
  [`($X == "a" && $UNSET) || $Y == "b"`, "Y"],
  ["$X || $A", "X"],
  ["$SET != null", true],
  ["$SET", "SET"],
  ["$A =~ $BAD", expect.stringContaining("RE2")],
  ["$A == true", expect.stringContaining("types")],
])("%s is %s", (text, expected) => expect(answer(text)).toEqual(expected));

test.each(["", "$A ==", `$A = "a"`, "${A}", "($A", "$A)", "$A $A", "$A =~ /(/", `$A == "a" == "b"`, "$A == abc"])(
  "%j is unreadable",
  (text) => expect(answer(text)).toBe("unreadable"),
);

test("depth and length end in an answer", () => {
  const nested = (depth) => `${"(".repeat(depth)}$A${")".repeat(depth)}`;
  expect(answer(nested(499))).toBe(true);
  for (const text of [nested(5000), nested(1e6), "!".repeat(5000), `/${"\\/".repeat(9000)}`]) {
    expect(answer(text)).toBe("unreadable");
  }
  expect(answer(`"${"a".repeat(5000)}!" =~ /^(a+)+$/`)).toBe(false);
});

test("any text gives a truth or a reason", async () => {
  const piece = fc.constantFrom(...String.raw`$A $X $RE "a" ' " /a./ / \ ( ) ! == != =~ !~ && || null true`.split(" "));
  const text = fc
    .array(fc.oneof({ arbitrary: piece, weight: 9 }, fc.string({ unit: "binary" })))
    .map((a) => a.join(""));
  await fc.assert(
    fc.property(text, (value) => {
      expect(["boolean", "string"]).toContain(typeof answer(value));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("a certain answer holds whatever the unknown variables are", async () => {
  const operand = fc.constantFrom("$A", "$X", "$Y", "$EMPTY", "$UNSET", `"a"`, `""`, "null");
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      operand,
      fc.tuple(operand, fc.constantFrom("==", "!=", "=~", "!~"), operand).map((parts) => parts.join(" ")),
      fc
        .tuple(tie("expression"), fc.constantFrom("&&", "||"), tie("expression"))
        .map((parts) => `(${parts.join(" ")})`),
      tie("expression").map((inner) => `!(${String(inner)})`),
    ),
  }));
  const value = fc.constantFrom(null, "", " ", "a", "abc");
  await fc.assert(
    fc.property(expression, fc.record({ X: value, Y: value }), (text, hidden) => {
      const guess = answer(text);
      const actual = answer(text, (name) => ({ ...VARIABLES, ...hidden })[name]);
      expect(typeof guess === "string" ? [true, false] : [guess]).toContain(actual);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
