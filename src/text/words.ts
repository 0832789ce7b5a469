/** Small counts skip `Intl`, which takes 13 ms to load. */
export const formatCount = (count: number): string => (count < 1000 ? String(count) : count.toLocaleString("en"));

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "a, b, c and 4 more" */
export function listSome(items: readonly string[], most = 8): string {
  const rest = items.length - most;
  return rest > 0 ? `${items.slice(0, most).join(", ")} and ${rest} more` : items.join(", ");
}

/** Quotes user text for a message, shortened so that a pasted file does not come back as an error. */
export const quote = (text: string): string => JSON.stringify(text.length > 120 ? `${text.slice(0, 120)}…` : text);

/** For a key that is not valid: it is often `KEY=value` typed in the wrong form, and the value may be a secret. */
export const quoteKey = (key: string): string => quote(key.replace(/([:=]).+/s, "$1…"));
