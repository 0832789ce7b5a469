import { spawnSync } from "node:child_process";

const missing = ["GITLAB_URL", "GITLAB_TOKEN", "SCRATCH_PROJECT"].filter((name) => !process.env[name]);
if (missing.length > 0) {
  console.error(
    `Set ${missing.join(", ")}. These tests write to SCRATCH_PROJECT, which has no default. See CONTRIBUTING.md.`,
  );
  process.exit(1);
}

const words = ["test", "--", "--runInBand", "--testTimeout=300000", "--testMatch=<rootDir>/test/live/*.live.ts"];
process.exitCode = spawnSync("npm", words, { stdio: "inherit" }).status ?? 1;
