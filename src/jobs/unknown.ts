/** Something that cannot be seen from here. The reason names variables and places, never values. */
export interface Unknown {
  kind: "unknown";
  reason: string;
  /** What is known of a variable all the same: that it is set, or that it is not blank either. */
  atLeast?: "set" | "filled";
  /** The only values that a variable can have. */
  among?: readonly (string | null)[];
}

export type Truth = boolean | Unknown;

/** A variable's value; null when it is not set. */
export type Text = string | null | Unknown;

export const unknown = (reason: string, atLeast?: Unknown["atLeast"]): Unknown => ({
  kind: "unknown",
  reason,
  atLeast,
});

export const isUnknown = (value: unknown): value is Unknown =>
  typeof value === "object" && value !== null && "kind" in value && value.kind === "unknown";

export const not = (truth: Truth): Truth => (typeof truth === "boolean" ? !truth : truth);

export function both(a: Truth, b: Truth): Truth {
  if (a === false || b === false) return false;
  return a === true ? b : a;
}

export function any<T>(items: Iterable<T>, test: (item: T) => Truth): Truth {
  let result: Truth = false;
  for (const item of items) {
    const truth = test(item);
    if (truth === true) return true;
    result ||= truth;
  }
  return result;
}

export const all = <T>(items: Iterable<T>, test: (item: T) => Truth): Truth =>
  not(any(items, (item) => not(test(item))));
