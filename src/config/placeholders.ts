import { UserError } from "../errors.ts";
import { didYouMean } from "../text/suggest.ts";
import { quote } from "../text/words.ts";

const MAX_LENGTH = 1024 * 1024;
const MAX_DEPTH = 20;

/** Fills `${{ name }}` from values that may have placeholders of their own. `$${{` is a literal `${{`. */
export function createInterpolator(values: ReadonlyMap<string, string>): (text: string) => string {
  const filled = new Map<string, string>();

  function valueOf(name: string, trail: readonly string[]): string {
    const value = values.get(name);
    if (value === undefined) {
      const fix = didYouMean(name, values.keys()) || " Add it there, or write $${{ for a literal ${{.";
      throw new UserError(`${quote(name)} is not in \`params\` or \`matrix\`.${fix}`);
    }
    if (trail.includes(name) || trail.length > MAX_DEPTH) {
      throw new UserError(`The param ${quote(name)} refers to itself or is nested too deeply. Give it a plain value.`);
    }
    return filled.getOrInsertComputed(name, () => fill(value, [...trail, name]));
  }

  function fill(text: string, trail: readonly string[]): string {
    if (!text.includes("${{")) return text;
    let length = text.length;
    return text.replace(/\$\$\{\{|\$\{\{(?:([^{}]{0,200})\}\})?/g, (match, name: string | undefined) => {
      if (match === "$${{") return "${{";
      if (name === undefined)
        throw new UserError("A ${{ has no closing }}. Close it, or write $${{ for a literal ${{.");
      const value = valueOf(name.trim(), trail);
      length += value.length;
      if (length > MAX_LENGTH)
        throw new UserError("Placeholders make this value longer than the limit of 1 MiB. Shorten it.");
      return value;
    });
  }

  return (text) => fill(text, []);
}
