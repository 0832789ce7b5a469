import { formatDuration, inZone } from "../../cron/time.ts";
import { type Html, html, webAddress } from "./html.ts";
import { stateSymbol, type Tally, tally, type Tick } from "./tally.ts";

function describeTick({ tick, state, run, duration }: Tick, zone: string): string {
  const time = inZone(tick, zone).toPlainTime().toString({ smallestUnit: "minute" });
  const outcome = run?.pipeline.status === "canceled" ? "cancelled" : state;
  const took = duration === undefined ? "" : ` in ${formatDuration(duration)}`;
  return `${time} ${outcome}${took}${run ? `, pipeline #${run.pipeline.id}` : ""}`;
}

const describeTally = (counts: Tally): string => [...counts].map(([state, count]) => `${count} ${state}`).join(", ");

/** One schedule's day. It looks like its worst tick, and links to the newest pipeline that ended that way. */
export function dayCell(ticks: readonly Tick[], day: string, zone: string): Html {
  const counts = tally(ticks);
  const [worst] = counts.keys();
  const chosen = ticks.findLast(({ state }) => state === worst);
  if (!chosen) return html`<td></td>`;

  const { state, run } = chosen;
  const count = counts.get(state) ?? 0;
  const total = ticks.length - (counts.get("merged") ?? 0) - (counts.get("due") ?? 0);
  const several = ticks.length > 1;
  const title = `${day}${several ? `: ${describeTally(counts)}.` : ","} ${describeTick(chosen, zone)}`;
  const share = several && html`<small>${count < total ? `${count}/${total}` : count}</small>`;
  const face = html`<span aria-hidden="true">${stateSymbol(state)}${share}</span>`;
  const url = webAddress(run?.pipeline.webUrl);
  return url
    ? html`<td><a class="mark ${state}" href="${url}" title="${title}" tabindex="-1">${face}</a></td>`
    : html`<td><span class="mark ${state}" role="img" title="${title}">${face}</span></td>`;
}
