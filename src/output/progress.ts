import { Presets, SingleBar } from "cli-progress";
import type { Decision } from "../backfill/choose.ts";
import type { Observer } from "../backfill/runner.ts";
import { formatDuration, SECOND } from "../cron/time.ts";
import { isInProgress } from "../schedule/pipeline.ts";
import { eventLine } from "./backfill.ts";
import type { Terminal } from "./terminal.ts";

export interface Progress extends Observer {
  close: () => void;
}

/** Until a tick has ended, the bar has a word in place of an estimate. */
const formatTime = (seconds: number): string => (Number.isFinite(seconds) ? formatDuration(seconds * SECOND) : "?");

/** On a terminal, a bar with counts and the time left. Elsewhere, a line for each event. */
export function showProgress(terminal: Terminal, decisions: readonly Decision[], waiting: boolean): Progress {
  const { stderr } = terminal.streams;
  const notify = terminal.info;
  if (!stderr.isTTY) return { changed: (state) => notify(eventLine(state)), notify, close: () => undefined };

  const format = "{bar} {value}/{total}  {running} running, {unsuccessful} unsuccessful, {eta_formatted} left";
  const bar = new SingleBar(
    {
      format,
      formatTime,
      stream: stderr,
      barsize: 24,
      clearOnComplete: true,
      forceRedraw: true,
      linewrap: true,
      etaBuffer: 50,
    },
    Presets.shades_classic,
  );
  const inProgress = ({ pipeline }: Decision) => isInProgress(pipeline);
  const running = new Set(decisions.filter(inProgress).map(({ tick }) => tick));
  let unsuccessful = 0;
  bar.start(decisions.filter(({ action }) => action === "start").length + (waiting ? running.size : 0), 0, {
    running: running.size,
    unsuccessful,
  });

  function changed(state: Decision): void {
    const started = inProgress(state);
    if (started) running.add(state.tick);
    else running.delete(state.tick);
    if (!started && state.status !== "success") {
      unsuccessful++;
      notify(eventLine(state));
    }
    bar.increment(started && waiting ? 0 : 1, { running: running.size, unsuccessful });
  }
  return { changed, notify, close: () => bar.stop() };
}
