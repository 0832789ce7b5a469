import { UserError } from "../errors.ts";

export interface Failure {
  /** Undefined when no answer came. */
  status?: number;
  /** What GitLab said, with secrets removed. */
  reason?: string;
  /** The fields that failed validation. Unlike the texts, they are never translated. */
  fields?: readonly string[];
  /** Trying again later may work. */
  transient?: boolean;
  /** GitLab may have carried the request out all the same. */
  uncertain?: boolean;
}

/** Holds no request, so printing it cannot print the token. */
export class GitLabError extends UserError {
  readonly failure: Failure;

  constructor(message: string, failure: Failure = {}) {
    super(message);
    this.failure = failure;
  }
}

export const failureOf = (error: unknown): Failure => (error instanceof GitLabError ? error.failure : {});

/** For `.catch`: the given statuses become undefined. */
export const orUndefined =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!statuses.includes(failureOf(error).status ?? 0)) throw error;
    return undefined;
  };
