import { GraphQLError } from "graphql";

/** A larger `first` is cut without an error. */
export const pageSize = ({ first }) => Math.max(Math.min(first ?? 100, 100), 0);

const cursorOf = (record) => (record ? Buffer.from(JSON.stringify({ id: record.id })).toString("base64url") : null);

function readCursor(cursor) {
  try {
    return JSON.parse(Buffer.from(cursor, "base64url").toString()).id;
  } catch {
    throw new GraphQLError("Please provide a valid cursor");
  }
}

/** One page of records given oldest first. A cursor holds an id, so records that come and go do not shift the pages. */
export function connection(records, args, present) {
  const isAscending = args.sort?.toLowerCase() === "id_asc";
  const after = args.after ? readCursor(args.after) : undefined;
  const remaining = records.filter(({ id }) => after === undefined || (isAscending ? id > after : id < after));
  const page = (isAscending ? remaining : remaining.reverse()).slice(0, pageSize(args));
  return {
    count: records.length,
    nodes: () => page.map((record) => present(record)),
    edges: () => page.map((record) => ({ cursor: cursorOf(record), node: present(record) })),
    pageInfo: {
      hasNextPage: remaining.length > page.length,
      hasPreviousPage: after !== undefined,
      startCursor: () => cursorOf(page[0]),
      endCursor: () => cursorOf(page.at(-1)),
    },
  };
}
