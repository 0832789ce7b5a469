import type { Spend } from "./budget.ts";
import { type CiNode, entriesOf, itemsOf, textOf, unreadable, written } from "./tree.ts";
import { isUnknown, type Unknown } from "./unknown.ts";

/** One of the jobs that `parallel` makes of a definition. */
export interface Instance {
  name: string;
  matrix: ReadonlyMap<string, string>;
}

/** GitLab's own limit. */
const MAX_INSTANCES = 200;

function combinations(row: CiNode, spend: Spend): [string, string][][] | Unknown {
  if (row.kind !== "map") return unreadable("the matrix", row);
  let combined: [string, string][][] = [[]];
  for (const [key, { value }] of entriesOf(row)) {
    const items = itemsOf(value, spend);
    const odd = items.find((item) => textOf(item) === undefined);
    if (odd || combined.length * items.length > MAX_INSTANCES) return unreadable("the matrix", odd ?? row);
    combined = combined.flatMap((pairs) => items.map((item) => pairs.concat([[key, textOf(item) ?? ""]])));
    spend((combined.length * row.entries.size) / 4);
  }
  return combined;
}

export function instancesOf(name: string, parallel: CiNode | undefined, spend: Spend): Instance[] | Unknown {
  if (!parallel) return [{ name, matrix: new Map() }];
  const rows = written(parallel, "matrix");
  if (!rows) {
    const total = Number(textOf(parallel));
    if (!Number.isInteger(total) || total < 1 || total > MAX_INSTANCES) return unreadable("parallel", parallel);
    return Array.from({ length: total }, (_, index) => ({ name: `${name} ${index + 1}/${total}`, matrix: new Map() }));
  }
  const instances: Instance[] = [];
  for (const row of itemsOf(rows, spend)) {
    const combined = combinations(row, spend);
    if (isUnknown(combined)) return combined;
    for (const pairs of combined) {
      instances.push({ name: `${name}: [${pairs.map(([, text]) => text).join(", ")}]`, matrix: new Map(pairs) });
    }
  }
  return instances.length > 0 && instances.length <= MAX_INSTANCES ? instances : unreadable("the matrix", rows);
}
