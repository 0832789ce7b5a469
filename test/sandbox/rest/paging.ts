import { integer, withDefault } from "./params.ts";

const MAX_COUNTED = 10_000;

export const PAGING = { page: withDefault(integer, 1), per_page: withDefault(integer, 20) };

export function paginate({ gitlab, request, params }, records, present = (record) => record) {
  const page = Math.max(params.page, 1);
  const perPage = params.per_page < 1 ? 20 : Math.min(params.per_page, 100);
  const pages = Math.max(Math.ceil(records.length / perPage), 1);
  const isCounted = records.length <= MAX_COUNTED;
  const [prev, next] = [page > 1 && page <= pages ? page - 1 : "", page < pages ? page + 1 : ""];
  const link = Object.entries({ prev, next, first: 1, last: isCounted ? pages : "" })
    .filter(([, number]) => number !== "")
    .map(([relation, number]) => {
      const query = new URLSearchParams({ ...request.query, page: number, per_page: perPage });
      return `<${gitlab.url}/api/v4${request.path}?${query.toString()}>; rel="${relation}"`;
    });
  return {
    body: records.slice((page - 1) * perPage, page * perPage).map((record) => present(record)),
    headers: {
      "x-page": page,
      "x-per-page": perPage,
      "x-prev-page": prev,
      "x-next-page": next,
      ...(isCounted && { "x-total": records.length, "x-total-pages": pages }),
      link: link.join(", "),
    },
  };
}
