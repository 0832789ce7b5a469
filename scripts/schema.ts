import { writeFileSync } from "node:fs";
import { jsonSchema } from "../src/config/json-schema.ts";

writeFileSync("schedules.schema.json", `${JSON.stringify(jsonSchema(), undefined, 2)}\n`);
