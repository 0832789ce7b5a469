import type { Selection } from "../../jobs/select.ts";
import { graphJson } from "../graph.ts";
import { type Html, html } from "./html.ts";

type Job = ReturnType<typeof graphJson>["jobs"][number];

function chip({ name, verdict, when, reason }: Job): Html {
  if (verdict === "unknown")
    return html`<span class="job unsure" title="Unknown because ${reason ?? ""}">${name} <small>may run</small></span>`;
  return html`<span class="job"
    >${name}${when !== null && when !== "on_success" && html` <small>${when}</small>`}</span
  >`;
}

/** Stage by stage, as in GitLab's pipeline view. */
export function jobList(name: string, selection: Selection | undefined): Html {
  if (!selection) return html`<span class="hint">Unknown: no CI configuration could be read.</span>`;
  const { jobs, no_pipeline: refusal, unseen } = graphJson(name, selection);
  if (refusal) return html`None: ${refusal}.`;
  const stages = [...Map.groupBy(jobs, ({ stage }) => stage)];
  return html`<ol class="stages">
      ${stages.map(([stage, own]) => html`<li><small>${stage}</small>${own.map(chip)}</li>`)}
    </ol>
    ${unseen !== null && html`<p class="hint">There may be more: ${unseen}.</p>`}`;
}
