const OPENING_FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const NOT_SCANNED = /<!--[^]*?-->|<(code|pre)\b[^]*?<\/\1>|\\[^\w\s]|(?<!`)(`+)(?!`)(?:(?!\n\s*\n)[^])*?(?<!`)\2(?!`)/g;

function withoutFencedCode(markdown) {
  let closing;
  const blankIfCode = (line) => {
    if (closing) {
      if (closing.test(line)) closing = undefined;
      return "";
    }
    const fence = OPENING_FENCE.exec(line)?.[1];
    if (fence) closing = new RegExp(`^ {0,3}${fence}+\\s*$`);
    return fence ? "" : line;
  };
  return markdown
    .split(/\r\n?|\n/)
    .map(blankIfCode)
    .join("\n");
}

/** What posting this text would set off. Any `/word` that starts a line counts, whether or not GitLab knows it. */
export function noteEffects(body) {
  const prose = withoutFencedCode(body);
  // References are looked for in the rendered page, where an entity has become the character.
  const rendered = prose.replace(NOT_SCANNED, " ").replace(/&(#0*64|#x0*40|commat);/gi, "@");
  return {
    quickActions: prose.match(/^\/[a-z_]+(?= |$).*/gim) ?? [],
    mentions: rendered.match(/(?<!\w)@\w(?:[\w./-]*\w)?/g) ?? [],
  };
}
