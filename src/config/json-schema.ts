import * as z from "zod/mini";
import { fileSchema, FREE_KEY } from "./schema.ts";

/** For editors. `npm run schema` writes it to schedules.schema.json. */
export const jsonSchema = () => ({
  ...z.toJSONSchema(fileSchema, { io: "input", target: "draft-7" }),
  title: "schedules.yml",
  required: ["schedules"],
  patternProperties: { [FREE_KEY.source]: {} },
});
