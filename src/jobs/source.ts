import type { Project } from "../schedule/schedule.ts";
import type { CiConfig } from "./load.ts";
import type { Checkout } from "./pipeline.ts";

export interface Ci {
  config: CiConfig;
  checkout: Checkout;
}

/** The CI configuration that a project's pipelines on a ref use, if it can be had. */
export type CiSource = (project: Project, ref: string) => Promise<Ci | undefined>;
