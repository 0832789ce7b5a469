#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// The cache covers only what is imported after this call.
enableCompileCache();
await import("./cli/main.ts");
