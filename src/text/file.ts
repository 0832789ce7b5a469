import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { messageOf, UserError } from "../errors.ts";

const MAX_BYTES = 10 * 1024 * 1024;

export function refuseOversized(name: string, bytes: number): void {
  if (bytes > MAX_BYTES)
    throw new UserError(`${name} is larger than the limit of 10 MiB. Split it into several files.`);
}

/** Gives decoded text Unix line ends, and refuses text that did not survive decoding. */
export function checkedText(name: string, text: string): string {
  // oxlint-disable-next-line no-control-regex -- NUL is what UTF-16 without a byte order mark decodes to
  const damage = text.search(/[\0\uFFFD]/);
  if (damage >= 0) {
    const before = text.slice(0, damage).split("\n");
    const place = `${name}:${before.length}:${(before.at(-1)?.length ?? 0) + 1}`;
    throw new UserError(`${place}: this is not UTF-8 text. Save the file with the UTF-8 encoding.`);
  }
  return text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
}

export function decodeText(name: string, bytes: Uint8Array): string {
  refuseOversized(name, bytes.length);
  return checkedText(name, legacyHookDecode(bytes, "utf-8"));
}

/** `name` is how messages refer to the file. */
export function readTextFile(path: string, name = path): string {
  try {
    refuseOversized(name, statSync(path).size);
    return decodeText(name, readFileSync(path));
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot read ${name} (${messageOf(error).split(",")[0]}). Check the path and its permissions.`);
  }
}

/** Never overwrites. */
export function writeNewFile(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    if (existsSync(path))
      throw new UserError(`${path} already exists, and is left as it is. Move it away, or choose another name.`);
    throw new UserError(
      `Cannot write ${path} (${messageOf(error).split(",")[0]}). Check the path and its permissions.`,
    );
  }
}
