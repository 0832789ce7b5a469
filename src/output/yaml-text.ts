import { type Document, Scalar, visit } from "yaml";
import { printableLines } from "./escape.ts";

/** Characters that cannot be seen, or that a reader would take for damage or for a different space. */
const UNSEEN = /(?![ \n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\uFFFD\uFFFE\uFFFF]/gu;

/** Safe in a terminal. Such characters must stand in double quotes or comments, where an escape means the same. */
export const escapeUnseen = (text: string): string =>
  printableLines(text).replace(UNSEEN, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );

/** Quotes what YAML 1.1 would misread as well, since GitLab reads that version. */
export const DOCUMENT_OPTIONS = { compat: "yaml-1.1", aliasDuplicateObjects: false } as const;

/** YAML from which every string reads back exactly. */
export function yamlText(document: Document): string {
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value !== "string") return;
      if (node.value.search(UNSEEN) >= 0) node.type = Scalar.QUOTE_DOUBLE;
      else if (/\n|^<<$/.test(node.value)) node.type ??= Scalar.QUOTE_DOUBLE;
    },
  });
  return escapeUnseen(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).trimEnd());
}
