import * as z from "zod/mini";
import type { Clock } from "../cron/time.ts";
import { GitLabError } from "./error.ts";
import type { Rest } from "./rest.ts";
import { type Connection, Transport } from "./transport.ts";

const PAGE_SIZE = 100;

interface PageOptions {
  page: number;
  perPage: number;
  showExpanded: true;
}

const page = z.object({
  data: z.array(z.unknown()),
  paginationInfo: z.object({ next: z.nullable(z.number()), totalPages: z.union([z.number(), z.nan()]) }),
});

/** Epoch milliseconds from an ISO timestamp. */
export const timestamp = z.pipe(z.pipe(z.string(), z.transform(Date.parse)), z.number());

/** The number in `gid://gitlab/Project/7`, which is the id that REST uses. */
export const globalId = z.pipe(
  z.pipe(
    z.string(),
    z.transform((id) => Number(id.split("/").at(-1))),
  ),
  z.int(),
);

/** Calls to GitLab, each checked against the shape that its caller relies on. */
export class GitLab {
  readonly url: string;
  readonly clock: Clock;
  readonly concurrency: number;
  readonly #transport: Transport;
  readonly #remembered = new Map<string, Promise<unknown>>();

  constructor(connection: Connection) {
    this.url = connection.url;
    this.clock = connection.clock;
    this.concurrency = connection.concurrency;
    this.#transport = new Transport(connection);
  }

  /** Asks once in a run, however many projects need the answer. */
  once<T>(key: string, ask: () => Promise<T>): Promise<T> {
    return this.#remembered.getOrInsertComputed(key, ask) as Promise<T>;
  }

  /** gitbeaker is loaded on first use, which an unchanged plan never reaches. */
  async send(call: (rest: Rest) => Promise<unknown>): Promise<unknown> {
    return call(await this.once("rest", async () => (await import("./rest.ts")).createRest(this.#transport, this.url)));
  }

  async rest<T>(shape: z.ZodMiniType<T>, call: (rest: Rest) => Promise<unknown>): Promise<T> {
    return this.#checked(shape, await this.send(call));
  }

  /**
   * Every page, one after another: a list that grows meanwhile then repeats an item and never skips one. gitbeaker's
   * own paging stops without a word where a proxy drops the Link header.
   */
  async pages<T extends { id?: number }>(
    shape: z.ZodMiniType<T>,
    call: (rest: Rest, options: PageOptions) => Promise<unknown>,
    enough: (page: readonly T[]) => boolean = () => false,
  ): Promise<T[]> {
    const found = new Map<unknown, T>();
    for (let number = 1; ; number++) {
      const options = { page: number, perPage: PAGE_SIZE, showExpanded: true } as const;
      const { data, paginationInfo } = await this.rest(page, (rest) => call(rest, options));
      const items = this.#checked(z.array(shape), data);
      const before = found.size;
      for (const item of items) found.set(item.id ?? item, item);
      const { next, totalPages } = paginationInfo;
      const more = next !== null || (Number.isNaN(totalPages) ? items.length >= PAGE_SIZE : number < totalPages);
      if (!more || enough(items)) return [...found.values()];
      if ((next !== null && next <= number) || (items.length > 0 && found.size === before)) {
        throw new GitLabError(
          `${this.url} keeps sending the same page of a list. Check that no proxy or cache drops the query string.`,
        );
      }
    }
  }

  /** The complete answer to a query, or undefined if there is any doubt; REST then serves instead. */
  async graphql<T>(shape: z.ZodMiniType<T>, query: string, variables: object): Promise<T | undefined> {
    try {
      const { body } = await this.#transport.send({
        method: "POST",
        path: "api/graphql",
        body: { query, variables },
        repeatable: false,
      });
      return z.object({ data: shape, errors: z.nullish(z.tuple([])) }).safeParse(body).data?.data as T | undefined;
    } catch (error) {
      if (error instanceof GitLabError) return undefined;
      throw error;
    }
  }

  #checked<T>(shape: z.ZodMiniType<T>, body: unknown): T {
    const result = shape.safeParse(body);
    if (result.success) return result.data;
    const field = result.error.issues[0]?.path.join(".") || "the body";
    throw new GitLabError(
      `${this.url} sent an answer that is not like GitLab's (at ${field}). Check the URL; GitLab 17 or later is needed.`,
      { uncertain: true },
    );
  }
}
