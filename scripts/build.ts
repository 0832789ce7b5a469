import { rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });

// Split, so that a command loads only its own code. Node will not run TypeScript under node_modules.
await build({
  entryPoints: ["src/schedsync.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node26",
  legalComments: "linked",
  // cosmiconfig's TypeScript loader is never reached.
  external: ["typescript"],
  // One copy, so that our setting reaches the one that cron-parser requires.
  alias: { luxon: "./node_modules/luxon/build/node/luxon.js" },
  minifyWhitespace: true,
  // Bundled CommonJS packages still call require for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  logLevel: "warning",
});
