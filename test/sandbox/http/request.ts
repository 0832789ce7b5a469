import { text as readText } from "node:stream/consumers";

export const MALFORMED = Symbol("malformed body");

/** Rails goes by the content type alone: JSON sent under another type is not read as JSON. */
function parseBody(text, type = "") {
  if (text === "") return undefined;
  if (type.startsWith("application/x-www-form-urlencoded")) return Object.fromEntries(new URLSearchParams(text));
  if (!type.startsWith("application/json")) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return MALFORMED;
  }
}

function locate(pathname, basePath) {
  const rest = `${basePath}/api/v4`;
  if (pathname === `${basePath}/api/graphql`) return { api: "graphql", path: "/graphql" };
  if (pathname.startsWith(`${rest}/`)) return { api: "rest", path: pathname.slice(rest.length) };
  return { api: undefined, path: pathname };
}

/** Undefined if the client went away before its request was complete. */
export async function readRequest(incoming, basePath) {
  const { method, headers, url } = incoming;
  const text = await readText(incoming).catch(() => undefined);
  if (text === undefined) return undefined;
  const [pathname, ...search] = url.split("?");
  const { api, path } = locate(pathname, basePath);
  return {
    api,
    method,
    path,
    line: `${method} ${path}`,
    query: Object.fromEntries(new URLSearchParams(search.join("?"))),
    body: parseBody(text, headers["content-type"]),
    headers,
    status: undefined,
  };
}
