import { Refusal } from "../http/reply.ts";

// Grape's parameter handling. A type reads a value, and tells `fail` what is wrong with it.

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const BOOLEANS = new Map(Object.entries({ true: true, 1: true, false: false, 0: false }));

export const string = (value, fail) => (typeof value === "object" ? fail("is invalid") : String(value));
export const boolean = (value, fail) => BOOLEANS.get(String(value).toLowerCase()) ?? fail("is invalid");
export const integer = (value, fail) => (/^-?\d+$/.test(value) ? Number(value) : fail("is invalid"));
export const map = (value, fail) => (isObject(value) ? value : fail("is invalid"));

export const time = (value, fail) =>
  /^\d{4}-\d\d-\d\d(T\S+)?$/.test(value) && !Number.isNaN(Date.parse(value)) ? Date.parse(value) : fail("is invalid");

export const oneOf = (values) => (value, fail) =>
  values.includes(value) ? value : fail("does not have a valid value");

export const filled = (value, fail) => (String(value).trim() === "" ? fail("is empty") : string(value, fail));

/** String is tried first, so numbers and booleans are stored as text. */
export const inputValue = (value, fail) => (Array.isArray(value) ? value : string(value, fail));

export const listOf = (declared) => (value, fail) => {
  if (!Array.isArray(value) || !value.every(isObject)) return fail("is invalid");
  return value.map((item, index) => read(declared, item, (text, name) => fail(text, `[${index}][${name}]`)));
};

export const required = (type, applies = (_siblings) => true) => ({ type, isRequired: applies });
export const withDefault = (type, fallback) => ({ type, fallback });

function read(declared, given, fail) {
  const params = {};
  for (const [name, rule] of Object.entries(declared)) {
    const { type = rule, isRequired, fallback } = rule;
    const value = fallback === undefined ? given[name] : (given[name] ?? fallback);
    if (value === undefined) {
      if (isRequired?.(given)) fail("is missing", name);
    } else {
      params[name] = value === null ? null : type(value, (text, inner = "") => fail(text, name + inner));
    }
  }
  return params;
}

/** A parameter that the route does not declare is dropped without a word. */
export function readParams(declared, given) {
  const errors = [];
  const params = read(declared, given, (text, name) => void errors.push(`${name} ${text}`));
  if (errors.length > 0) throw new Refusal(400, { error: errors.join(", ") });
  return params;
}
