import { plural } from "../../text/words.ts";
import { type Content, type Html, html, webAddress } from "./html.ts";
import type { ReportView, Row } from "./view.ts";

/** More than this would push the grid off the screen. */
const MOST_SHOWN = 6;

/** A message's commands become code. Its only link is to the schedule's own last run, whatever else looks like one. */
function prose(message: string, run?: Row["lastRun"]): Content {
  const url = webAddress(run?.pipeline.webUrl);
  return message.split(/(`[^`]+`|(?<=run: )schedsync .*|https?:\/\/\S+)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part === url) return html`<a href="${url}">pipeline #${run?.pipeline.id}</a>.`;
    return part.startsWith("http") ? part : html`<code>${part.replace(/^`(.*)`$/, "$1")}</code>`;
  });
}

const item = (about: Content, message: Content): Html => html`<li><b>${about}</b><span>${message}</span></li>`;

const list = (items: readonly Html[]): Html =>
  html`<ul>
    ${items}
  </ul>`;

export function problemsSection({ failures, rows, projects, notes }: ReportView): Html {
  const about = ({ anchor, name, project }: Row) =>
    html`<a href="#${anchor}">${name}</a>${projects.length > 1 && html`<small>${project.path}</small>`}`;
  const items = [
    ...failures.map((failure) => item("Could not be read", prose(failure))),
    ...rows.flatMap((row) => row.problems.map(({ message }) => item(about(row), prose(message, row.lastRun)))),
  ];
  const rest = items.slice(MOST_SHOWN);
  const more =
    rest.length > 0 &&
    html`<details>
      <summary>${plural(rest.length, "more problem")}</summary>
      ${list(rest)}
    </details>`;
  return html`<section id="problems" class="panel ${items.length > 0 ? "unwell" : "well"}">
    <h2>${items.length > 0 ? plural(items.length, "problem") : "No problems"}</h2>
    ${items.length > 0 && list(items.slice(0, MOST_SHOWN))}${more}
    ${notes.map((note) => html`<p class="hint">${note}</p>`)}
  </section>`;
}
