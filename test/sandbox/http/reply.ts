/** Thrown to end a request early. */
export class Refusal extends Error {
  reply;

  constructor(status, body, headers = {}) {
    super(`HTTP ${status}`);
    this.reply = { status, body, headers };
  }
}

export const unauthorized = () => new Refusal(401, { message: "401 Unauthorized" });
export const notFound = (what) => new Refusal(404, { message: `404 ${what} Not Found` });
export const invalid = (errorsByField) => new Refusal(400, { message: errorsByField });

export function authorize(allowed) {
  if (!allowed) throw new Refusal(403, { message: "403 Forbidden" });
}

export function found(value, what) {
  if (value === undefined) throw notFound(what);
  return value;
}

export function serialize({ status = 200, body, headers }) {
  if (body === undefined) return { status, headers, text: "" };
  const isText = typeof body === "string";
  const text = isText ? body : JSON.stringify(body);
  const content = {
    "content-type": isText ? "text/plain" : "application/json",
    "content-length": Buffer.byteLength(text),
  };
  return { status, headers: { ...content, ...headers }, text };
}
