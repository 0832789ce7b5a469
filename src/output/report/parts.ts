import { describeCron } from "../../cron/describe.ts";
import { type Html, html } from "./html.ts";
import type { Row } from "./view.ts";

/* What the grid and the details both show of a schedule. */

/** The attributes that the page's filter reads. */
export const filterable = ({ label, problems }: Row): Html =>
  html`data-name="${label}"${problems.length > 0 && html` data-problem`}`;

export const flag = ({ problems }: Row): Html | false =>
  problems.length > 0 && html`<span class="flag" role="img" aria-label="Has a problem:">!</span>`;

export function timing({ subject, live }: Row): string {
  if (!subject) return "not declared";
  const idle = live ? (live.active ? "" : "paused · ") : "not applied · ";
  return `${idle}${describeCron(subject.declared.cron)} · ${subject.declared.timezone}`;
}
