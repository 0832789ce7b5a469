import { formatDuration, formatUtc, MINUTE, SECOND } from "../cron/time.ts";
import { messageOf } from "../errors.ts";
import { namePipeline } from "../gitlab/pipelines.ts";
import { createPoller, pollInterval } from "../runs/follow.ts";
import { backfillName } from "../runs/run.ts";
import { isInProgress, type Pipeline } from "../schedule/pipeline.ts";
import type { Decision } from "./choose.ts";
import { type Launch, startTick } from "./start.ts";

export interface Pace {
  maxActive: number;
  /** New pipelines a minute. */
  rate: number | undefined;
  wait: boolean;
  dependsOnPast: boolean;
}

export interface Observer {
  /** A tick was started, or has come to an end. */
  changed: (state: Decision) => void;
  notify: (message: string) => void;
}

export interface BackfillResult {
  /** The decisions, with `status` and `pipeline` as they last stood. */
  states: Decision[];
  /** Why it stopped early. */
  halted: string | undefined;
}

const LONGEST_BACKOFF = 30 * SECOND;
/** Past this many in a row GitLab is down, and going on would only leave more in doubt. */
const MAX_UNKNOWN = 3;

class Runner {
  readonly #launch: Launch;
  readonly #pace: Pace;
  readonly #observer: Observer;
  readonly #states: Decision[];
  readonly #active = new Map<number, Decision>();
  readonly #namings: Promise<void>[] = [];
  #position = 0;
  #halted: string | undefined;
  #notBefore = 0;
  #lastStart: number;
  #lastPoll: number;
  #limitedInARow = 0;
  #unknownInARow = 0;

  constructor(launch: Launch, decisions: readonly Decision[], pace: Pace, observer: Observer) {
    this.#launch = launch;
    this.#pace = pace;
    this.#observer = observer;
    this.#states = decisions.map((decision) => ({ ...decision }));
    this.#lastStart = this.#lastPoll = launch.gitlab.clock.now();
    for (const state of this.#states)
      if (state.action === "follow" && state.pipeline) this.#track(state, state.pipeline);
  }

  async run(stop: AbortSignal): Promise<BackfillResult> {
    const { gitlab, project } = this.#launch;
    const { clock } = gitlab;
    const { wait, maxActive, dependsOnPast } = this.#pace;
    const poll = createPoller(gitlab, project, this.#observer.notify);
    try {
      while (!stop.aborted) {
        const next = this.#next();
        const watching = wait && this.#active.size > 0;
        if (this.#halted || (!next && !watching)) break;
        const startAt =
          next && (!wait || this.#active.size < (dependsOnPast ? 1 : maxActive)) ? this.#notBefore : Infinity;
        const pollAt = watching ? this.#lastPoll + pollInterval(this.#lastPoll - this.#lastStart) : Infinity;
        if (next && startAt <= clock.now()) await this.#start(next);
        else if (pollAt <= clock.now())
          this.#update(await poll([...this.#active.values()].flatMap(({ pipeline }) => pipeline ?? [])));
        else await clock.sleep(Math.min(startAt, pollAt) - clock.now(), stop);
      }
    } catch (error) {
      this.#halted = messageOf(error);
    }
    await Promise.all(this.#namings);
    return { states: this.#states, halted: this.#halted };
  }

  /** The next tick to start. With `dependsOnPast`, none while an earlier one has not succeeded. */
  #next(): Decision | undefined {
    for (let state; (state = this.#states[this.#position]); this.#position++) {
      if (state.status === "planned") return state;
      if (!this.#pace.dependsOnPast || state.status === "success") continue;
      if (state.pipeline && this.#active.has(state.pipeline.id)) return undefined;
      if (this.#states.some(({ status }) => status === "planned")) {
        this.#halted ??= `Stopped at ${formatUtc(state.tick)}, which is ${state.status}: with --depends-on-past, later ticks wait for it to succeed.`;
      }
      return undefined;
    }
    return undefined;
  }

  #track(state: Decision, pipeline: Pipeline): void {
    Object.assign(state, { pipeline, status: pipeline.status });
    if (isInProgress(pipeline)) this.#active.set(pipeline.id, state);
    else this.#active.delete(pipeline.id);
  }

  #update(pipelines: readonly Pipeline[]): void {
    this.#lastPoll = this.#launch.gitlab.clock.now();
    for (const pipeline of pipelines) {
      const state = this.#active.get(pipeline.id);
      if (state) this.#track(state, pipeline);
      if (state && !isInProgress(pipeline)) this.#observer.changed(state);
    }
  }

  async #start(state: Decision): Promise<void> {
    const { gitlab, subject } = this.#launch;
    const result = await startTick(this.#launch, state.tick);
    const now = gitlab.clock.now();
    if (result.kind === "limited") {
      const backoff = Math.min(SECOND * 2 ** this.#limitedInARow++, LONGEST_BACKOFF);
      this.#notBefore = now + backoff;
      return this.#observer.notify(`GitLab says: ${result.message}. Trying again in ${formatDuration(backoff)}.`);
    }
    if (result.kind === "refused") {
      this.#halted = `Stopped at ${formatUtc(state.tick)}. ${result.message}`;
      return;
    }
    this.#limitedInARow = 0;
    this.#notBefore = now + Math.ceil(MINUTE / (this.#pace.rate ?? Infinity));
    if (result.kind === "started") {
      this.#unknownInARow = 0;
      this.#lastStart = now;
      if (this.#active.size === 0) this.#lastPoll = now;
      this.#track(state, result.pipeline);
      const naming = this.#name(result.pipeline, state.tick);
      this.#namings.push(naming);
      // Where the name is the only record, at most one pipeline is ever without it.
      if (subject.inputsOnly) await naming;
    } else {
      Object.assign(state, { status: "unknown", pipeline: undefined });
      const doubt = `It cannot be told whether a pipeline was made for ${formatUtc(state.tick)}, so it is not sent again: ${result.message}.`;
      if (subject.inputsOnly || ++this.#unknownInARow >= MAX_UNKNOWN) this.#halted = doubt;
      else this.#observer.notify(doubt);
    }
    this.#observer.changed(state);
  }

  async #name({ id }: Pipeline, tick: number): Promise<void> {
    const { gitlab, project, subject } = this.#launch;
    const name = backfillName(subject.id, tick);
    await namePipeline(gitlab, project, id, name).catch((error: unknown) => {
      const message = `Pipeline #${id} could not be named "${name}". ${messageOf(error)}`;
      if (subject.inputsOnly) this.#halted = message;
      else this.#observer.notify(`${message} Its variables still identify it.`);
    });
  }
}

/** Starts the chosen ticks in the order given, one request at a time, and follows them. After `stop`, starts nothing more. */
export const runBackfill = (
  launch: Launch,
  decisions: readonly Decision[],
  pace: Pace,
  observer: Observer,
  stop: AbortSignal,
): Promise<BackfillResult> => new Runner(launch, decisions, pace, observer).run(stop);
