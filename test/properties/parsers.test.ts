import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parseConfigs } from "../../src/config/load.ts";
import { createInterpolator } from "../../src/config/placeholders.ts";
import { scheduleWarnings } from "../../src/config/warnings.ts";
import { parseCron } from "../../src/cron/cron.ts";
import { describeCron } from "../../src/cron/describe.ts";
import { parseInstant } from "../../src/cron/instants.ts";
import { resolveSpread } from "../../src/cron/spread.ts";
import { ticksAfter } from "../../src/cron/ticks.ts";
import { UserError } from "../../src/errors.ts";
import { seeded } from "./arbitraries.ts";

const soup = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength });

/** Runs a parser over inputs, and counts those it accepts. Anything thrown but a `UserError` fails. */
async function accepted(inputs, runs, parse) {
  let count = 0;
  const property = fc.property(inputs, (input) => {
    try {
      parse(input);
      count++;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  });
  await fc.assert(property, seeded(runs));
  return count;
}

test("cron", async () => {
  const odd = soup(
    [..."*,-/#%&+LH()?0123457".split(""), "24", "31", "59", "mon", "sun", "feb", "last", " ", "\u00A0"],
    5,
  );
  const field = fc.oneof({ weight: 2, arbitrary: fc.constantFrom("*", "1", "H", "2-5") }, odd);
  const inputs = fc.tuple(
    fc.array(field, { minLength: 5, maxLength: 5 }),
    fc.constantFrom("UTC", "America/Santiago", "Australia/Lord_Howe"),
  );
  const count = await accepted(inputs, 2000, ([fields, zone]) => {
    const cron = parseCron(resolveSpread(fields.join(" "), "a/b", "c"), zone);
    const ticks = ticksAfter(cron, Date.UTC(2024, 8, 7))
      .take(3)
      .toArray();
    expect(ticks).toEqual([...new Set(ticks)].sort((a, b) => a - b));
    expect(describeCron(cron.expression)).not.toMatch(/undefined|NaN/);
  });
  expect(count).toBeGreaterThan(100);
});

test("zones and instants", async () => {
  const pieces = [
    "2024-",
    "01-",
    "31",
    "T",
    "23:",
    "60",
    "00",
    "Z",
    "+",
    "-",
    "Europe/",
    "Berlin",
    "UTC",
    "[",
    "]",
    " ",
  ];
  const count = await accepted(soup(pieces, 7), 1000, (text) =>
    /^\d/.test(text) ? parseInstant("--at", text, "UTC") : parseCron("@daily", text),
  );
  expect(count).toBeGreaterThan(0);
});

test("placeholders", async () => {
  const text = soup(["${{", "}}", "$", "{", "}", " ", "a", "b", "${{ a }}", "${{b}}", "$&"], 8);
  expect(
    await accepted(fc.tuple(text, text, text), 2000, ([a, b, input]) =>
      createInterpolator(new Map(Object.entries({ a, b })))(input),
    ),
  ).toBeGreaterThan(100);
});

test("whole files", async () => {
  const keys =
    "cron timezone ref active variables inputs params matrix extends projects environments renamed_from value env keep schedules defaults templates scope a constructor toString".split(
      " ",
    );
  const leaf = fc.constantFrom(null, "", "a", "@daily", "constructor", "${{ a }}", "a/*", 1, true);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...keys), tie("value"), { maxKeys: 2 }),
    ),
  }));
  const some = fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 2 });
  const files = fc
    .tuple(some, some)
    .map(([top, own]) => JSON.stringify({ schedules: { a: { cron: "@daily", ...own } }, ...top }));
  const count = await accepted(files, 3000, (text) =>
    parseConfigs(text, "f").flatMap(({ schedules }) => scheduleWarnings(schedules, 0)),
  );
  expect(count).toBeGreaterThan(100);
});
