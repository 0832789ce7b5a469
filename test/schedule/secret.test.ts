import { inspect } from "node:util";
import { expect, test } from "@jest/globals";
import { looksSecret, Secret } from "../../src/schedule/secret.ts";

test.each(["PGPASS", "DBPWD", "DB_PASS_RO", "PGPASSWORD", "api_key", "SENTRY_DSN"])(
  "the key %s looks secret",
  (key) => {
    expect(looksSecret(key, "x")).toBe(true);
  },
);

test.each(["BYPASS_CACHE", "PASSES", "KEYSPACE", "AUTHOR", "PATH"])("the key %s does not", (key) => {
  expect(looksSecret(key, "x")).toBe(false);
});

test("a secret cannot be printed by accident", () => {
  const secret = new Secret("hunter2");
  expect([String(secret), JSON.stringify({ secret }), inspect({ secret }, { showHidden: true })].join()).not.toContain(
    "hunter2",
  );
});

test.each([
  ["global-sales-report", false],
  ["npm_audit_weekly", false],
  ["sk-learn-training", false],
  [`glpat-${"x".repeat(20)}`, true],
  [`sk_live_${"aB3".repeat(5)}`, true],
])("the value %s looks secret: %s", (value, secret) => {
  expect(looksSecret("A", value)).toBe(secret);
});

test("a PIPELINE_NAME never does", () => {
  expect(looksSecret("PIPELINE_NAME", "exportCustomerOrdersToS3Bucket")).toBe(false);
});
