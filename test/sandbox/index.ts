export { replies } from "./http/faults.ts";
export { REFUSALS } from "./model/start-pipeline.ts";
export { startSandbox } from "./sandbox.ts";
