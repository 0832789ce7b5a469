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

/** `manual` waits for a person, perhaps for ever, and `unknown` is ours for a deleted pipeline. A new status counts as running. */
export const isInProgress = (pipeline: Pipeline | undefined): boolean =>
  pipeline !== undefined && !isFinished(pipeline) && pipeline.status !== "manual" && pipeline.status !== "unknown";

export const hasFailed = ({ status }: Pick<Pipeline, "status">): boolean =>
  status === "failed" || status === "canceled";
