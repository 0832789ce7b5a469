import { createProgram } from "./program.ts";

/** The one place that touches the process. */
const program = createProgram(async (command, options, names) => {
  const { runCommand } = await import("./run-command.ts");
  const code = await runCommand(command, options, names, process);
  // Requests may still be in flight after an error, so do not wait for the event loop to empty.
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
  );
  process.exit(code);
});

// A reader that has seen enough, such as `head`, must not stop an apply halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "ERR_STREAM_DESTROYED") throw error;
  });
}

await program.parseAsync();
