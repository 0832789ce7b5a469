import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { parseCron, sameCron } from "../../src/cron/cron.ts";
import { describeCron } from "../../src/cron/describe.ts";
import { parseInstant } from "../../src/cron/instants.ts";
import { resolveSpread } from "../../src/cron/spread.ts";
import { ticksBetween, ticksUpTo } from "../../src/cron/ticks.ts";
import { formatUtc } from "../../src/cron/time.ts";
import { cronWarnings } from "../../src/cron/warnings.ts";
import { sameZone } from "../../src/cron/zone.ts";

/*
 * Answers of Fugit 1.11.2, GitLab's cron parser, one a line: [cron, zone] if it is invalid, and otherwise also the
 * window (after, up to), the first tick, and the minutes between the first 40 ticks.
 */
const answers = readFileSync(new URL("fixtures/fugit.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const isAccident = ([cron, zone]) =>
  cron.trim().split(/\s+/).length === 6 ||
  / (1\/2|fri-mon\/2|\*,1|1#1,1#3)$/.test(cron) ||
  ["Europe/Berlinn", "GMT+2", "JST+9"].includes(zone);
const valid = answers.filter((answer) => answer.length > 2);

describe("against GitLab's own parser", () => {
  test.each(answers.filter((answer) => answer.length === 2))("rejects %j in %j", (cron, zone) => {
    expect(() => parseCron(cron, zone)).toThrow(expect.objectContaining({ name: "UserError" }));
  });

  test.each(valid.filter(isAccident))("refuses %j in %j, saying what GitLab would do", (cron, zone) => {
    expect(() => parseCron(cron, zone)).toThrow(/GitLab (would|keeps)/);
  });

  test.each(valid.filter((answer) => !isAccident(answer)))(
    "places %j in %j",
    (expression, zone, after, to, first, gaps) => {
      const cron = parseCron(expression, zone);
      const ticks = ticksBetween(cron, Date.parse(after) + 1, Date.parse(to))
        .take(40)
        .toArray();
      expect(ticks.length > 0 ? formatUtc(ticks[0]) : null).toBe(first);
      expect(
        ticks
          .slice(1)
          .map((tick, index) => (tick - ticks[index]) / 60_000)
          .join(" "),
      ).toBe(gaps);
      expect(
        ticksUpTo(cron, ticks.at(-1) ?? 0)
          .take(ticks.length)
          .toArray()
          .reverse(),
      ).toEqual(ticks);
    },
  );
});

test.each([
  ["0 0 1-31 * mon", ["01", "08"]],
  ["0 0 1-15,16-31 * mon", ["01", "02"]],
  ["0 0 -1--30 * *", ["01", "02"]],
  ["0 0 30--3 * *", ["30", "31"]],
])("%s starts January 2024 with the days %j", (cron, days) => {
  const ticks = ticksBetween(parseCron(cron, "UTC"), Date.UTC(2024, 0, 1), Date.UTC(2024, 1, 1)).take(2);
  expect([...ticks].map((tick) => formatUtc(tick).slice(8, 10))).toEqual(days);
});

test.each([
  ["0 9 ? * MON", 'Write "0 9 * * MON"'],
  ["0\u00A09 * * *", "no-break space"],
  ["“0 9 * * *”", "straight quotes"],
  ["0 9 * * 1, 3", "space after the comma"],
])("names the slip in %j", (cron, hint) => {
  expect(() => parseCron(cron, "UTC")).toThrow(hint);
});

test("spelling makes no difference", () => {
  expect([
    sameCron("0  2 * *\tMON ", "0 2 * * mon"),
    sameCron("@daily", "0 0 * * *"),
    sameCron("0 2 * * *", "0 3 * * *"),
  ]).toEqual([true, true, false]);
  expect([sameZone("London", "Europe/London"), sameZone("UTC", "Etc/UTC"), sameZone("Berlin", "Paris")]).toEqual([
    true,
    true,
    false,
  ]);
});

test.each([
  ["30 4 * * mon-fri", "at 04:30, on Monday to Friday"],
  ["*/15 * * * *", "every 15 minutes"],
  ["0 0 13 * 5&", "at 00:00, on day 13 of the month if that is Friday"],
  ["0 9 L * mon#2", "at 09:00, on the last day of the month or on the second Monday of the month"],
])("%s in words", (cron, words) => {
  expect(describeCron(cron)).toBe(words);
});

test.each([
  [
    "30 2 * * *",
    "Europe/Berlin",
    [expect.stringContaining("skips 02:30 on 2024-03-31 and runs 02:30 twice on 2024-10-27")],
  ],
  ["30 2 * * mon-fri", "Europe/Berlin", []],
  ["30 * * * *", "Europe/Berlin", []],
  ["0 0 1 * mon", "UTC", [expect.stringContaining("either")]],
  ["0 0 19 * sat#1&", "UTC", [expect.stringContaining("never runs")]],
])("warnings for %s in %s", (cron, zone, warnings) => {
  expect(cronWarnings(parseCron(cron, zone), Date.UTC(2024, 0, 1))).toEqual(warnings);
});

describe("H", () => {
  test("is the same in every release", () => {
    expect(resolveSpread("H H * * H", "data/warehouse", "nightly")).toBe("17 2 * * 3");
    expect(resolveSpread("H/15 H(2-5) * * H(1-5)", "Data/Warehouse", "nightly")).toBe("2-59/15 4 * * 4");
  });

  test("spreads over its whole range and stays in it", () => {
    const minutes = Array.from({ length: 200 }, (_, index) =>
      Number(resolveSpread("H(10-14) 0 * * *", "a/b", `job${index}`).split(" ")[0]),
    );
    expect(new Set(minutes)).toEqual(new Set([10, 11, 12, 13, 14]));
  });

  test.each(["0 0 H * *", "H(5-1) * * * *", "H(0-60) * * * *", "H/0 * * * *", "Hx * * * *"])("refuses %s", (cron) => {
    expect(() => resolveSpread(cron, "a/b", "c")).toThrow(/H/);
  });
});

describe("dates on the command line", () => {
  test.each([
    ["2024-01-31", "start", "2024-01-30T23:00:00Z"],
    ["2024-01-31", "end", "2024-01-31T22:59:59Z"],
    ["2024-07-01 04:30", "end", "2024-07-01T02:30:00Z"],
    ["2024-07-01T04:30:00-01:00", "start", "2024-07-01T05:30:00Z"],
  ])("%s as a %s", (text, edge, utc) => {
    expect(formatUtc(parseInstant("--from", text, "Europe/Berlin", edge))).toBe(utc);
  });

  test.each([
    ["01/02/2024", "YYYY-MM-DD"],
    ["2024-02-30", "not in the calendar"],
    ["2024-03-31T02:30", "does not exist"],
    ["2024-10-27T02:30", "happens twice"],
  ])("%s is refused", (text, reason) => {
    expect(() => parseInstant("--from", text, "Europe/Berlin")).toThrow(reason);
  });
});
