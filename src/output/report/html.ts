import { printable } from "../escape.ts";

/** Markup. Anything else that is put into a page is text. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type Content = Html | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

function render(content: Content): string {
  if (content === undefined || content === false) return "";
  if (content instanceof Html) return content.markup;
  if (typeof content === "object") return content.map(render).join("");
  return printable(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? "");
}

/** The source's indentation would be a good part of a large page. */
const compact = (source: string): string => source.replace(/\n\s*/g, " ");
const compacted = new WeakMap<TemplateStringsArray, string[]>();

/** Escapes whatever is interpolated, for an element's content or a quoted attribute. */
export function html(template: TemplateStringsArray, ...contents: Content[]): Html {
  const parts = compacted.getOrInsertComputed(template, () => template.map(compact));
  return new Html(parts.map((part, index) => part + render(contents[index])).join(""));
}

/** An address that is safe to link to. GitLab's word is not taken for it. */
export const webAddress = (url: string | undefined): string | undefined =>
  url !== undefined && /^https?:\/\//i.test(url) ? url : undefined;

/** Tells the formatter and editors that the text is CSS. */
export const css = ([text = ""]: TemplateStringsArray): string => compact(text);
