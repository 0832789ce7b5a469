import { startSandbox } from "./index.ts";

const gitlab = await startSandbox();
const project = gitlab.addProject("data/warehouse", { branches: ["main", "develop"] });

console.log("# A sandbox GitLab runs until Ctrl-C. Paste these lines into another terminal:");
for (const [name, value] of Object.entries(gitlab.env(project))) console.log(`export ${name}=${String(value)}`);
