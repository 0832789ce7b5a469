import type { TickRecord } from "../../runs/credit.ts";
import { type Outcome, symbolOf } from "../marks.ts";

export type State = Outcome | "paused";

/** Worst first: a day with several ticks looks like the first of these that it has. */
const STATES: readonly State[] = [
  "failed",
  "missed",
  "blocked",
  "running",
  "skipped",
  "backfilled",
  "succeeded",
  "due",
  "paused",
  "merged",
];

export interface Tick extends TickRecord {
  state: State;
  duration: number | undefined;
}

/** How many ticks are in each state that occurs, worst first. */
export type Tally = ReadonlyMap<State, number>;

export const stateSymbol = (state: State): string => (state === "paused" ? "–" : symbolOf(state));

export function tally(ticks: readonly Tick[]): Tally {
  const groups = Map.groupBy(ticks, ({ state }) => state);
  return new Map(STATES.filter((state) => groups.has(state)).map((state) => [state, groups.get(state)?.length ?? 0]));
}

/** A percentage of the ticks that succeeded, failed or were missed. Rounded down, so that 100 means all of them. */
export function successRate(ticks: readonly Tick[]): number | undefined {
  const good = ticks.filter(({ state }) => state === "succeeded" || state === "backfilled").length;
  const bad = ticks.filter(({ state }) => state === "failed" || state === "missed").length;
  return good + bad === 0 ? undefined : Math.floor((100 * good) / (good + bad));
}

export const rateText = (rate: number | undefined): string => (rate === undefined ? "–" : `${rate}%`);

/** Shortest first. */
export const durationsOf = (ticks: readonly Tick[]): number[] =>
  ticks.flatMap(({ duration }) => duration ?? []).sort((a, b) => a - b);

export function median(sorted: readonly number[]): number | undefined {
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}
