export interface Pipeline {
  id: number;
  /** GitLab's. */
  status: string;
  source: string | undefined;
  /** The short name. */
  ref: string;
  name: string | undefined;
  createdAt: number;
  updatedAt: number;
  webUrl: string;
}

const FINISHED = new Set(["success", "failed", "canceled", "skipped"]);

export const isFinished = ({ status }: Pick<Pipeline, "status">): boolean => FINISHED.has(status);

/** `manual` waits for a person, perhaps for ever. A status that we do not know counts as still running. */
export const isInProgress = (pipeline: Pipeline): boolean => !isFinished(pipeline) && pipeline.status !== "manual";

export const hasFailed = ({ status }: Pick<Pipeline, "status">): boolean =>
  status === "failed" || status === "canceled";
