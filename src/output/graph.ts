import type { SelectedJob, Selection } from "../jobs/select.ts";
import { printable } from "./escape.ts";

interface GraphJob extends Pick<SelectedJob, "name" | "stage" | "verdict" | "reason" | "when" | "trigger"> {
  /** The needed jobs that are in the graph; undefined for a job that waits for the stages before it. */
  needs: string[] | undefined;
  /** Required needs that are not. */
  missing: string[];
}

const REFUSALS = {
  inputs: "its inputs do not match spec:inputs",
  workflow: "workflow:rules lets no pipeline start",
  "no-jobs": "no job selects it",
  "edge-stages": "only .pre and .post have jobs, so GitLab creates no pipeline",
};

/** The stages that have jobs, in order, each with its jobs that are not skipped. */
function stagesOf({ jobs, stages, unseen }: Selection): [stage: string, jobs: GraphJob[]][] {
  const shown = jobs.filter(({ verdict }) => verdict !== "skipped");
  const names = new Set(shown.map(({ name }) => name));
  const nodes = shown.map(({ name, stage, verdict, reason, when, trigger, needs }) => ({
    name,
    stage,
    verdict,
    reason,
    when,
    trigger,
    needs: needs && [...new Set(needs.map(({ job }) => job))].filter((job) => names.has(job)),
    missing: (needs ?? []).filter(({ job, optional }) => !optional && !unseen && !names.has(job)).map(({ job }) => job),
  }));
  const byStage = Map.groupBy(nodes, ({ stage }) => stage);
  return stages.filter((stage) => byStage.has(stage)).map((stage) => [stage, byStage.get(stage) ?? []]);
}

function label({ name, verdict, when, trigger }: GraphJob): string {
  const marks = [
    verdict === "unknown" && "unknown",
    when !== "on_success" && (when ?? (verdict === "runs" && "may be manual")),
    trigger && (trigger.kind === "child" ? "child pipeline" : "triggers a project"),
  ].filter(Boolean);
  return marks.length > 0 ? `${name} (${marks.join(", ")})` : name;
}

function remarks({ jobs, unseen, refusal }: Selection): string[] {
  if (refusal) return [`Runs no job: ${REFUSALS[refusal]}.`];
  const byReason = Map.groupBy(jobs, ({ reason }) => reason);
  return [
    ...[...byReason].flatMap(([reason, unknown]) =>
      reason === undefined ? [] : `Unknown because ${reason}: ${unknown.map(({ name }) => name).join(", ")}`,
    ),
    ...(unseen ? [`There may be more jobs: ${unseen}.`] : []),
  ];
}

function waitsFor({ needs, missing }: GraphJob): string {
  if (!needs) return "";
  const names = [...needs, ...missing.map((name) => `${name} (does not run)`)];
  return names.length > 0 ? ` ← ${names.join(", ")}` : " ← starts at once";
}

/** Stages with their jobs, each once: nesting jobs under what they need would repeat them without limit. */
export function graphTree(name: string, selection: Selection): string {
  const branch = (index: number, siblings: readonly unknown[]) => (index < siblings.length - 1 ? "├─ " : "└─ ");
  const tree = stagesOf(selection).flatMap(([stage, jobs], at, stages) => [
    branch(at, stages) + stage,
    ...jobs.map(
      (job, index) => `${at < stages.length - 1 ? "│" : " "}  ${branch(index, jobs)}${label(job)}${waitsFor(job)}`,
    ),
  ]);
  const notes = remarks(selection);
  return [name, ...tree, ...(notes.length > 0 ? ["", ...notes] : [])].map(printable).join("\n");
}

/** Mermaid reads quotes, HTML, Markdown, `%%` and its own entities within a label, so all but plain text is an entity. */
const mermaidText = (text: string): string =>
  `"${printable(text).replace(/[^\p{L}\p{N} _.,/()[\]-]/gu, (character) => `#${character.codePointAt(0)};`) || " "}"`;

/** A job without `needs` gets one edge from the whole stage before it, and not one from each job there. */
export function graphMermaid(name: string, selection: Selection): string {
  const stages = stagesOf(selection);
  const ids = new Map(stages.flatMap(([, jobs]) => jobs).map((job, index) => [job.name, `job${index}`]));
  const lines = stages.flatMap(([stage, jobs], at) => [
    `subgraph stage${at}[${mermaidText(stage)}]`,
    ...jobs.map(
      (job) => `  ${ids.get(job.name)}[${mermaidText(label(job))}]${job.verdict === "unknown" ? ":::unknown" : ""}`,
    ),
    "end",
  ]);
  const edges = stages.flatMap(([, jobs], at) =>
    jobs.flatMap((job) => {
      const sources = job.needs?.map((need) => ids.get(need)) ?? (at > 0 ? [`stage${at - 1}`] : []);
      return (sources.length > 0 ? sources : ["schedule"]).map((source) => `${source} --> ${ids.get(job.name)}`);
    }),
  );
  const notes = remarks(selection).map((remark, index) => `note${index}>${mermaidText(remark)}]`);
  const body = [
    `schedule([${mermaidText(name)}])`,
    ...lines,
    ...edges,
    ...notes,
    "classDef unknown stroke-dasharray: 4 4",
  ];
  return ["flowchart LR", ...body.map((line) => `  ${line}`)].join("\n");
}

/** Plain data for `JSON.stringify`. */
export function graphJson(name: string, selection: Selection) {
  const stages = stagesOf(selection);
  return {
    name,
    stages: stages.map(([stage]) => stage),
    jobs: stages
      .flatMap(([, jobs]) => jobs)
      .map((job) => ({
        name: job.name,
        stage: job.stage,
        verdict: job.verdict,
        reason: job.reason ?? null,
        when: job.when ?? null,
        needs: job.needs ?? null,
        missing_needs: job.missing,
        trigger: job.trigger?.kind ?? null,
      })),
    no_pipeline: selection.refusal ? REFUSALS[selection.refusal] : null,
    unseen: selection.unseen ?? null,
  };
}
