import { expect, test } from "@jest/globals";
import { HOUR } from "../../src/cron/time.ts";
import { createCalendar } from "../../src/output/report/calendar.ts";
import { dayCell } from "../../src/output/report/cell.ts";
import { html } from "../../src/output/report/html.ts";
import { median, successRate } from "../../src/output/report/tally.ts";

const ticks = (states, address = "https://gitlab.example.com/") =>
  states.map((state, id) => ({
    tick: id * HOUR,
    state,
    run: ["missed", "merged", "due"].includes(state) ? undefined : { pipeline: { id, webUrl: address + id } },
  }));
const cell = (...given) => dayCell(ticks(...given), "Thu 1 Jan", "Europe/Berlin").markup;

test("html escapes text, and only text", () => {
  const { markup } = html`<p title="${`"'`}">${["<&>\u202E", html`<br />`, false, undefined, 0]}</p>`;
  expect(markup).toBe('<p title="&quot;&#39;">&lt;&amp;&gt;\\u202e<br />0</p>');
});

test("a busy day shows its worst outcome, and links to the newest pipeline with it", () => {
  const markup = cell(["succeeded", "failed", "missed", "failed", "merged", "succeeded", "due"]);
  expect(markup).toContain('class="mark failed" href="https://gitlab.example.com/3"');
  expect(markup).toContain("✗<small>2/5</small>");
  expect(markup).toContain("2 failed, 1 missed, 2 succeeded, 1 due, 1 merged. 04:00 failed, pipeline #3");
});

test("only a web address becomes a link", () => {
  expect(cell(["succeeded"], "javascript:alert(1)//")).not.toContain("href");
});

test("days are local, also when the clocks change", () => {
  const calendar = createCalendar(["America/Los_Angeles", "Europe/Berlin"], Date.parse("2024-10-27T23:30Z"), 3);
  expect(calendar.labels).toEqual(["Sat 26 Oct", "Sun 27 Oct", "Mon 28 Oct"]);
  const items = ["25T21:59", "26T22:00", "27T22:59", "27T23:00"].map((time) => ({
    tick: Date.parse(`2024-10-${time}Z`),
  }));
  const sizes = (zone) => calendar.byDay(items, zone).map((day) => day.length);
  expect(sizes("Europe/Berlin")).toEqual([0, 2, 1]);
  expect(sizes("America/Los_Angeles")).toEqual([1, 2, 0]);
});

test("the success rate counts only settled ticks, and never rounds up to 100", () => {
  expect(successRate(ticks(["backfilled", "missed", "merged", "running"]))).toBe(50);
  expect(successRate(ticks(["failed", ...Array(999).fill("succeeded")]))).toBe(99);
  expect(successRate(ticks(["due"]))).toBeUndefined();
});

test("median", () => {
  expect([[], [1], [1, 3], [1, 3, 9]].map(median)).toEqual([undefined, 1, 2, 3]);
});
