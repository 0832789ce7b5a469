import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parseConfigs } from "../../src/config/load.ts";
import { literal } from "../../src/import/draft.ts";
import { fileText } from "../../src/import/file.ts";
import { shareDrafts } from "../../src/import/share.ts";
import { checkedText } from "../../src/text/file.ts";

const awkward = [
  "1.10",
  "007",
  "",
  "null",
  "~",
  "yes",
  "<<",
  " ",
  "\r\n",
  "\n",
  "${{ x }}",
  "$",
  ": ",
  " #",
  "\u001B[2J",
];
const text = fc.oneof(
  fc.string({
    unit: fc.constantFrom(...awkward, "\u0085", "\u202E", "\u00A0", "\uFFFD", "\uFEFF", "é", "😀"),
    maxLength: 4,
  }),
  fc.string({ unit: "binary" }),
  fc.string(),
);

test.each(["text", "json"])(
  "every value reads back exactly from the %s form, which is safe in a terminal",
  async (format) => {
    const input = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text, { maxLength: 3 }));
    await fc.assert(
      fc.property(
        text.filter((value) => value.trim() !== "" && value !== "__proto__"),
        text,
        input,
        (description, variable, value) => {
          const settings = {
            description,
            cron: "*/5 * * * *",
            timezone: "UTC",
            active: false,
            variables: new Map([["PIPELINE_NAME", literal(variable)]]),
            inputs: new Map([[description, literal(value)]]),
          };
          const written = fileText({ schedules: shareDrafts([settings]), leftOut: [description] }, format);
          const [{ schedules }] = parseConfigs(checkedText("file", written), "file");
          expect(schedules).toMatchObject([settings]);
          expect(written.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
        },
      ),
      { seed: 4, numRuns: 300 },
    );
  },
);
