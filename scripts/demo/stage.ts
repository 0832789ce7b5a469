import { styleText } from "node:util";

export const say = (text) => console.log(`\n${styleText("cyan", `# ${text}`)}`);

/** Ends the demo with a failure, unless a step did what it should. */
export function check(holds, expectation) {
  if (!holds) throw new Error(`The demo expected ${expectation}.`);
}

/** Shows a command as typed, with its output as it comes. `watch` is given stderr so far, and the process. */
export async function type(directory, line, { code = 0, watch = (_progress, _child) => {} } = {}) {
  console.log(styleText("bold", `$ ${line}`));
  const { child, result } = directory.start(line.replace(/^schedsync /, ""));
  let progress = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => process.stdout.write(text));
  child.stderr.on("data", (text) => watch((progress += text), child));
  const ended = await result;
  check(ended.code === code, `\`${line}\` to exit with ${code}, not ${ended.code}`);
  return ended.output;
}
