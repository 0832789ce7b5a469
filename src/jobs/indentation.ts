/** What comes before the value on a line: indentation, dashes, a key, and anchors or tags. */
const LEAD = /( *)((?:- +)*)((?:"[^"\n]*"|'[^'\n]*'|[^\s"'[{#].*?):(?:[ \t]+|$))?(?:[&!]\S* *)*/my;
const QUOTED = /"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'/y;
const FLOW_TOKEN = new RegExp(`(?<=[\\s[{,:])(?:${QUOTED.source}|#.*)|[[\\]{}]`, "g");
const MAX_INDENT = 100;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where the quoted text or the brackets that start at `start` end. */
function endOfValue(text: string, start: number): number | undefined {
  if (text[start] === '"' || text[start] === "'") return matchAt(QUOTED, text, start) ? QUOTED.lastIndex : undefined;
  let depth = 0;
  for (let token = matchAt(FLOW_TOKEN, text, start); token; token = FLOW_TOKEN.exec(text)) {
    if (token[0] === "[" || token[0] === "{") depth++;
    else if ((token[0] === "]" || token[0] === "}") && --depth === 0) return FLOW_TOKEN.lastIndex;
  }
  return undefined;
}

/**
 * GitLab's parser lets quoted text and brackets go on at any indentation, and a comment touch their end. The YAML
 * standard, and so our parser, does not. This adds the missing spaces, which changes no value and no line number.
 */
export function indentContinuations(text: string): string {
  let result = "";
  let at = 0;
  // Lines that are indented at least this far continue a plain or block scalar.
  let continuation = Infinity;
  while (at < text.length) {
    const [lead = "", indent = "", dashes = "", key] = matchAt(LEAD, text, at) ?? [];
    const start = at + lead.length;
    const first = text[start] ?? "\n";
    const isBlank = lead === indent && first === "\n";
    if (!isBlank && indent.length < continuation) {
      const inside = key ? indent.length + dashes.length + 1 : indent.length + dashes.trimEnd().length;
      continuation = /["'[{\n#]/.test(first) || text.startsWith("---", at) ? Infinity : inside;
      if (/["'[{]/.test(first)) {
        const end = endOfValue(text, start);
        if (end === undefined || inside > MAX_INDENT) break;
        result += text.slice(at, end).replace(/\n(?=.)/g, `\n${" ".repeat(inside)}`) + (text[end] === "#" ? " " : "");
        at = end;
      }
    }
    const next = text.indexOf("\n", at) + 1 || text.length;
    result += text.slice(at, next);
    at = next;
  }
  return result + text.slice(at);
}
