import { expect, test } from "@jest/globals";
import { parseCron } from "../../src/cron/cron.ts";
import { formatUtc } from "../../src/cron/time.ts";
import { createCreditor, recordTicks, tickStatus } from "../../src/runs/credit.ts";
import { backfillName, readBackfillName } from "../../src/runs/run.ts";

/** "02 03:10" is 03:10 UTC on 2 January 2024, a Tuesday. */
const at = (text) => Date.parse(`2024-01-${text.replace(" ", "T")}:00Z`);
const short = (instant) => instant && formatUtc(instant).slice(8, 16).replace("T", " ");

test.each([
  ["0 2 * * *", "UTC", "02 03:00", "02 02:00"],
  ["58 23 * * *", "UTC", "03 00:03", "02 23:58"],
  ["0 2 * * *", "UTC", "02 23:00", "02 02:00"],
  ["0 22 * * *", "UTC", "03 08:00", "03 22:00"],
  ["0 22 * * tue", "UTC", "03 08:00", undefined],
  ["0 9 * * *", "Asia/Tokyo", "02 16:00", "03 00:00"],
  ["0 9,17 * * *", "UTC", "03 08:00", "02 17:00"],
])("with %s in %s, a run at %s counts for %s", (cron, zone, time, tick) => {
  expect(short(createCreditor(parseCron(cron, zone))(at(time)))).toBe(tick);
});

function statuses(cron, ticks, runs, now, live = {}) {
  const copy = { cron, timezone: "UTC", active: true, ...live };
  const subject = { cron: parseCron(cron, "UTC"), declared: { cron, timezone: "UTC" }, live: copy, copies: [copy] };
  const all = runs.map(([time, status, created], id) => ({
    time: at(time),
    backfill: Boolean(created),
    pipeline: { id, status, createdAt: at(created ?? time) },
  }));
  return recordTicks(subject, ticks.map(at), all, at(now)).map((record) =>
    record.merged ? "merged" : tickStatus(record),
  );
}

test("the newest run speaks for a tick, unless an older one is still going", () => {
  const runs = [
    ["01 02:03", "failed"],
    ["01 02:00", "success", "05 00:00"],
    ["02 02:03", "running"],
    ["02 02:00", "failed", "05 00:00"],
  ];
  expect(statuses("0 2 * * *", ["01 02:00", "02 02:00", "03 02:00"], runs, "09 12:00")).toEqual([
    "success",
    "running",
    "missed",
  ]);
});

test.each([
  ["02 02:50", {}, "due"],
  ["02 04:00", {}, "missed"],
  ["02 02:50", { active: false }, "missed"],
  ["02 05:00", { nextRunAt: at("02 02:03") }, "due"],
  ["02 12:00", { cron: "0 22 * * *", nextRunAt: at("02 22:03") }, "due"],
])("at %s with %j, the 02:00 tick is %s", (now, live, status) => {
  expect(statuses("0 2 * * *", ["02 02:00"], [], now, live)).toEqual([status]);
});

test("ticks that GitLab merges are told from a missed hour", () => {
  const runs = [
    ["02 02:00", "success"],
    ["02 03:00", "success"],
  ];
  expect(statuses("*/30 * * * *", ["02 02:00", "02 02:30", "02 03:00"], runs, "09 00:00")).toEqual([
    "success",
    "merged",
    "success",
  ]);
  expect(statuses("0 * * * *", ["02 01:00", "02 02:00"], runs, "09 00:00")).toEqual(["missed", "success"]);
});

test("a backfill's name keeps its form", () => {
  expect(backfillName("team/my job@prod", at("01 03:30"))).toBe("backfill team/my job@prod 2024-01-01T03:30:00Z");
  expect(readBackfillName("backfill team/my job@prod 2024-01-01T03:30:00Z")).toEqual({
    id: "team/my job@prod",
    tick: at("01 03:30"),
  });
  expect(readBackfillName("backfill of January")).toBeUndefined();
});
