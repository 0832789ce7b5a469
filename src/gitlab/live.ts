import * as z from "zod/mini";
import { SECOND } from "../cron/time.ts";
import type { LiveParameter, Value } from "../schedule/schedule.ts";
import { Secret } from "../schedule/secret.ts";
import { timestamp } from "./client.ts";

/* What the REST read and the bulk read share, so that they return the same. */

/** GraphQL has no milliseconds. */
export const wholeSeconds = z.pipe(
  timestamp,
  z.transform((time) => time - (time % SECOND)),
);

export const wireInput = z.object({
  name: z.string(),
  value: z.nullish(z.union([z.string(), z.number(), z.boolean(), z.array(z.unknown())])),
});

/** An empty value may come back as null. Neither API defines an order. */
export function liveParameters(
  entries: readonly { key: string; value?: Value | null; type?: string | null }[],
): Map<string, LiveParameter> {
  return new Map(
    entries
      .toSorted((a, b) => (a.key < b.key ? -1 : 1))
      .map(({ key, value, type }) => [
        key,
        { value: new Secret(value ?? ""), type: type?.toLowerCase() === "file" ? "file" : "env_var" },
      ]),
  );
}

export const liveInputs = (inputs: readonly z.infer<typeof wireInput>[]): Map<string, LiveParameter> =>
  liveParameters(inputs.map(({ name, value }) => ({ key: name, value })));
