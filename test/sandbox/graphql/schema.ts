import { readFileSync } from "node:fs";
import { buildSchema } from "graphql";
import { SCOPES } from "../model/find-pipelines.ts";
import { STATUSES } from "../model/pipeline.ts";

const COUNTED = ["Project", "PipelineSchedule", "Pipeline"];
const UNCOUNTED = ["PipelineScheduleVariable", "CiInputsField", "PipelineManualVariable"];

const connectionTypes = (node) => `
  type ${node}Edge { cursor: String! node: ${node} }
  type ${node}Connection {
    nodes: [${node}] edges: [${node}Edge] pageInfo: PageInfo! ${COUNTED.includes(node) ? "count: Int!" : ""}
  }`;

const enumType = (name, values) => `enum ${name} { ${values.join(" ").toUpperCase()} }`;

const SOURCE = [
  readFileSync(new URL("schema.graphql", import.meta.url), "utf8"),
  ...[...COUNTED, ...UNCOUNTED].map(connectionTypes),
  enumType("PipelineStatusEnum", STATUSES),
  enumType("PipelineScopeEnum", SCOPES),
].join("\n");

const schemas = new Map();

export function schemaOf(gitlab) {
  return schemas.getOrInsertComputed(gitlab.settings.version, () =>
    buildSchema(SOURCE.replace(/^.*# since ([\d.]+)$/gm, (line, release) => (gitlab.isAtLeast(release) ? line : ""))),
  );
}
