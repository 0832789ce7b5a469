import type { Selection, Verdict } from "./select.ts";

/** The jobs that a change adds to a schedule's pipeline, and takes from it. */
export interface JobChanges {
  gained: string[];
  lost: string[];
  /** Jobs that may be gained or lost. */
  unknown: string[];
}

function verdicts(selection: Selection | undefined): (name: string) => Verdict {
  const byName = new Map(selection?.jobs.map((job) => [job.name, job.verdict]));
  return (name) => byName.get(name) ?? (selection?.unseen ? "unknown" : "skipped");
}

/** `before` is undefined for a schedule that does not exist yet. */
export function compareJobs(before: Selection | undefined, after: Selection): JobChanges {
  const [was, is] = [verdicts(before), verdicts(after)];
  const changes: JobChanges = { gained: [], lost: [], unknown: [] };
  for (const name of new Set([...after.jobs, ...(before?.jobs ?? [])].map((job) => job.name))) {
    if (was(name) === "unknown" || is(name) === "unknown") changes.unknown.push(name);
    else if (was(name) !== is(name)) changes[is(name) === "runs" ? "gained" : "lost"].push(name);
  }
  return changes;
}

/** The jobs that are certain in one selection and unknown in the other. */
export function mayDiffer(a: Selection, b: Selection): string[] {
  const [inA, inB] = [verdicts(a), verdicts(b)];
  return compareJobs(a, b).unknown.filter((name) => inA(name) !== inB(name));
}

/** The trigger jobs that may run, and whose downstream pipeline would see its own creation time instead of the tick. */
export const childrenWithoutDate = ({ jobs }: Selection): string[] =>
  jobs.filter(({ verdict, trigger }) => verdict !== "skipped" && trigger?.passesDate === false).map(({ name }) => name);
