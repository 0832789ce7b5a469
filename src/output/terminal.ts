import { styleText } from "node:util";
import { HIDDEN, type Secret } from "../schedule/secret.ts";
import { printable, printableLines } from "./escape.ts";

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

export interface Streams {
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
  stderr: NodeJS.WriteStream;
}

/** Results go to stdout and everything else to stderr. */
export class Terminal {
  readonly streams: Streams;
  #token: Secret | undefined;

  constructor(streams: Streams) {
    this.streams = streams;
  }

  /** A last guard, for a token that someone pasted into a description or a variable. Real ones are long. */
  hide(token: Secret): void {
    if (token.reveal().length >= 12) this.#token = token;
  }

  redact(text: string): string {
    return this.#token ? text.replaceAll(this.#token.reveal(), HIDDEN) : text;
  }

  readonly paint: Paint = (style, text) =>
    this.streams.stdout.isTTY ? styleText(style, text, { stream: this.streams.stdout }) : text;

  /** `text` must have had other people's text made printable. */
  result(text: string): void {
    this.streams.stdout.write(`${this.redact(text)}\n`);
  }

  /** JSON leaves some control characters as they are; their escapes mean the same. */
  json(value: unknown): void {
    this.result(printableLines(JSON.stringify(value, undefined, 2)));
  }

  /** One line of progress, or a warning. */
  readonly info = (line: string): void => this.message(printable(line));

  /** Like `result`, for stderr. */
  message(text: string): void {
    const { stderr } = this.streams;
    // A progress bar may be on the current line.
    if (stderr.isTTY) {
      stderr.clearLine(0);
      stderr.cursorTo(0);
    }
    stderr.write(`${this.redact(text)}\n`);
  }

  get interactive(): boolean {
    return this.streams.stdin.isTTY;
  }

  /** Undefined if the user pressed Ctrl-C. */
  async ask(question: string, stop: AbortSignal): Promise<string | undefined> {
    const { createInterface } = await import("node:readline/promises");
    using reader = createInterface({ input: this.streams.stdin, output: this.streams.stderr });
    return await reader.question(question, { signal: stop }).catch(() => undefined);
  }
}
