import { spawn } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** The built CLI. `SCHEDSYNC_BIN=src/schedsync.ts` runs the source instead, with no build. */
export const BIN = resolve(import.meta.dirname, "../..", process.env.SCHEDSYNC_BIN ?? "dist/schedsync.js");

/** A temporary directory in which to run the CLI as a user would, with nothing in its environment but `env`. */
export function workspace(files = {}, env = {}) {
  const directory = mkdtempDisposableSync(join(tmpdir(), "schedsync-"));
  const { path } = directory;

  function write(contents) {
    for (const [name, content] of Object.entries(contents)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), content);
    }
  }

  /** `command` is split at spaces unless it is a list. */
  function start(command, options = {}) {
    const child = spawn(process.execPath, [BIN, ...(Array.isArray(command) ? command : command.split(" "))], {
      cwd: join(path, options.cwd ?? ""),
      env: { PATH: process.env.PATH, ...env, ...options.env },
    });
    child.stdin.end(options.input);
    const result = new Promise((done) => {
      let [stdout, stderr] = ["", ""];
      child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
      child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
      child.on("close", (code) =>
        done({ code, stdout, stderr, output: stdout + stderr, json: () => JSON.parse(stdout) }),
      );
    });
    return { child, result };
  }

  write(files);
  return {
    path,
    write,
    read: (name) => readFileSync(join(path, name), "utf8"),
    start,
    run: (command, options?) => start(command, options).result,
    [Symbol.dispose]: () => directory.remove(),
  };
}
