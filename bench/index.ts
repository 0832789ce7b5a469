import { availableParallelism } from "node:os";
import { LATENCY } from "./measure.ts";
import { offline, refusals, startUp } from "./offline.ts";
import { backfills, manyProjects, oneProject } from "./online.ts";
import { againstPeer } from "./peer.ts";

/* Prints Markdown tables. `npm run bench -- peer offline` runs only those sections. */

const SECTIONS = {
  peer: againstPeer,
  "start-up": startUp,
  offline,
  refusals,
  project: oneProject,
  projects: manyProjects,
  backfill: backfills,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const unknown = chosen.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) throw new Error(`There is no section ${unknown}. Choose from: ${Object.keys(SECTIONS).join(", ")}.`);

console.log(`Node ${process.version}, ${availableParallelism()} cores, ${LATENCY} ms a request.`);
for (const name of chosen) {
  console.log(`\n## ${name}\n\n| Command | Size | Time | Requests | Peak memory |\n| --- | --- | --: | --: | --: |`);
  for await (const [label, size, { milliseconds, requests, megabytes }] of SECTIONS[name]()) {
    const memory = megabytes ? `${Math.round(megabytes)} MB` : "";
    console.log(`| ${label} | ${size} | ${(milliseconds / 1000).toFixed(3)} s | ${requests || ""} | ${memory} |`);
  }
}
