import { PIPELINE_NAME } from "../schedule/schedule.ts";
import type { YamlScalar } from "../yaml/node.ts";
import { parseExpression, usesOf } from "./expression.ts";
import type { CiConfig } from "./resolve.ts";
import { type CiNode, textOf } from "./tree.ts";
import { isUnknown } from "./unknown.ts";
import { valueNode } from "./variables.ts";

export interface PipelineNames {
  /** Each name that a condition compares `PIPELINE_NAME` with, and the first such condition. */
  compared: Map<string, YamlScalar>;
  /** The names that the YAML's own `variables` give it. */
  assigned: Set<string>;
}

function comparedNames(condition: string): string[] {
  const expression = parseExpression(condition);
  if (expression.kind === "unreadable") return [];
  return usesOf(expression, PIPELINE_NAME).flatMap((name) => (name && !name.includes("$[[") ? name : []));
}

/** From the files as they are written, so that an include that no schedule selects counts too. */
export function pipelineNames({ repository }: CiConfig): PipelineNames {
  const names: PipelineNames = { compared: new Map(), assigned: new Set() };

  function visit(node: CiNode, key: string): void {
    if (key === PIPELINE_NAME && node.kind !== "list") names.assigned.add(textOf(valueNode(node)) ?? "");
    else if (node.kind === "list") for (const item of node.items) visit(item, key);
    else if (node.kind === "map") for (const [name, { value }] of node.entries) visit(value, name);
    // `only:variables` is a list of conditions.
    else if (node.kind === "scalar" && (key === "if" || key === "variables")) {
      for (const name of comparedNames(node.text)) names.compared.getOrInsert(name, node);
    }
  }

  for (const file of repository.files.values()) if (!isUnknown(file) && file?.body) visit(file.body, "");
  return names;
}
