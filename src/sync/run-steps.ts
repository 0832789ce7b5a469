import { failureOf } from "../gitlab/error.ts";
import type { ScheduleWriter } from "../gitlab/schedule-writes.ts";
import { branchRef } from "../schedule/ref.ts";
import { sameValue } from "../schedule/schedule.ts";
import type { Stages, Step, Write } from "./steps.ts";

function perform(writer: ScheduleWriter, write: Write): Promise<unknown> {
  if (write.kind === "edit") return writer.edit(write.fields);
  return write.kind === "removeVariable"
    ? writer.removeVariable(write.key)
    : writer[write.kind](write.key, write.variable);
}

/** Stops after the first stage with a failure. `landed` holds every step that did or may have taken effect. */
export async function runStages(
  writer: ScheduleWriter,
  stages: Stages,
): Promise<{ landed: Step[]; errors: unknown[] }> {
  const landed: Step[] = [];
  const errors: unknown[] = [];
  for (const stage of stages) {
    await Promise.all(
      stage.map(async (step) => {
        try {
          await perform(writer, step.write);
          landed.push(step);
        } catch (error) {
          if (failureOf(error).uncertain) landed.push(step);
          if (!step.optional) errors.push(error);
        }
      }),
    );
    if (errors.length > 0) break;
  }
  return { landed, errors };
}

async function isInPlace(writer: ScheduleWriter, write: Exclude<Write, { kind: "edit" }>): Promise<boolean> {
  const { variables } = await writer.read();
  const live = variables?.get(write.key);
  if (write.kind === "removeVariable") return variables !== undefined && live === undefined;
  return live !== undefined && sameValue(live, write.variable);
}

/** Newest first, so that the schedule is resumed only once everything else is back. */
export async function rollBack(writer: ScheduleWriter, landed: readonly Step[]): Promise<void> {
  for (const { undo } of landed.toReversed()) {
    await perform(writer, undo).catch(async (error: unknown) => {
      // A route that fails both ways may never have changed the variable.
      if (undo.kind !== "edit" && (await isInPlace(writer, undo))) return undefined;
      // GitLab expands a short ref only if it exists, and the old branch may be gone.
      if (undo.kind !== "edit" || !undo.fields.ref || !failureOf(error).fields?.includes("ref")) throw error;
      return writer.edit({ ...undo.fields, ref: branchRef(undo.fields.ref) });
    });
  }
}
