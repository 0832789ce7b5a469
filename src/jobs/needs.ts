import type { Position } from "../errors.ts";
import { positionOf } from "../yaml/node.ts";
import type { Spend } from "./budget.ts";
import { type Instance, instancesOf } from "./parallel.ts";
import { type CiNode, isFalse, itemsOf, textOf, written } from "./tree.ts";
import { isUnknown } from "./unknown.ts";

export interface Need {
  job: string;
  optional: boolean;
  position: Position;
  /** Set by `rules:needs`. */
  fromRule: boolean;
}

export interface NeedsContext {
  /** The jobs that each definition makes. */
  instances: ReadonlyMap<string, readonly Instance[]>;
  spend: Spend;
}

const MATRIX_BLOCK = /\$\[\[\s*matrix\.([\w-]+)\s*\]\]/g;

function neededNames(need: CiNode, { instances, spend }: NeedsContext): string[] {
  // These wait for another pipeline.
  if (written(need, "project") || written(need, "pipeline")) return [];
  const name = textOf(written(need, "job") ?? need);
  if (name === undefined) return [];
  const parallel = written(need, "parallel");
  const needed = parallel ? instancesOf(name, parallel, spend) : instances.get(name);
  if (!needed) return [name];
  return isUnknown(needed) ? [] : needed.map((instance) => instance.name);
}

/** The needs that can be seen, with one for each job of a `parallel`. Undefined for a job that waits for its stage. */
export function readNeeds(
  owner: CiNode,
  { matrix, fromRule }: Pick<Instance, "matrix"> & Pick<Need, "fromRule">,
  context: NeedsContext,
): Need[] | undefined {
  const needs = written(owner, "needs");
  if (!needs || isUnknown(needs)) return undefined;
  return itemsOf(needs, context.spend).flatMap((need) => {
    if (need.kind === "unknown") return [];
    const flag = written(need, "optional");
    const shared = {
      optional: flag !== undefined && !isFalse(flag),
      position: positionOf(need),
      fromRule,
    };
    const names = neededNames(need, context);
    context.spend(names.length);
    return names.map((name) => ({
      ...shared,
      job: name.replace(MATRIX_BLOCK, (block, key: string) => matrix.get(key) ?? block),
    }));
  });
}
