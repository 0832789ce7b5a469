import { type FileIdentity, ID_VARIABLE, markedDescription, scheduleId } from "../schedule/identity.ts";
import { branchRef, isTagRef } from "../schedule/ref.ts";
import {
  type DeclaredSchedule,
  declaredText,
  type LiveSchedule,
  liveText,
  PIPELINE_NAME,
} from "../schedule/schedule.ts";
import { type Origin, predefinedVariables, type Ref, resolveRef } from "./predefined.ts";
import { isUnknown, type Text, type Truth, type Unknown, unknown } from "./unknown.ts";
import { ruleValue } from "./variables.ts";

export interface Checkout {
  file: FileIdentity;
  project?: string;
  defaultBranch?: string;
  /** Every key that a schedule of the file sets. They are taken not to be project variables as well. */
  scheduleVariables: ReadonlySet<string>;
}

/** Undefined for a value that is set but not known. */
type Parameters = ReadonlyMap<string, string | undefined>;

/** What GitLab knows when it decides which jobs a pipeline gets. */
export interface Pipeline {
  /** The real one, which `only` and `except` see whatever the variables say. */
  source: string;
  ref: Ref;
  project: string | undefined;
  /** The pipeline's own, which beat all others; unknown when the token cannot read them. */
  variables: ReadonlyMap<string, string | Unknown> | Unknown;
  inputs: ReadonlyMap<string, string | Unknown> | Unknown;
  /** Undefined for a name that GitLab does not define. */
  predefined: (name: string) => Text | undefined;
  /** Whether nothing but a pipeline or the YAML would set this variable. */
  isOurs: (name: string) => boolean;
  /** The answer to `changes`. */
  changes: Truth;
}

export interface PipelineOptions {
  /** As in `CI_PIPELINE_SOURCE`: `push`, `merge_request_event`, `web` and so on. */
  source: string;
  /** Undefined for the default branch; the source branch of a merge request. */
  ref?: string;
  variables?: Parameters;
  inputs?: Parameters;
}

const CHANGED_FILES = unknown("changes depends on which files a commit touches");

function known(
  parameters: Parameters | undefined,
  label: string,
  read: (name: string, text: string) => string | Unknown,
) {
  const entries = [...(parameters ?? [])].map(([name, text]): [string, string | Unknown] => [
    name,
    text === undefined ? unknown(`the value of ${label}${name} is not in the file`, "set") : read(name, text),
  ]);
  return new Map(entries);
}

export function sourcePipeline(
  { source, ref: name, variables, inputs, description }: PipelineOptions & Pick<Origin, "description">,
  checkout: Checkout,
): Pipeline {
  const ref = resolveRef(name, checkout.defaultBranch);
  // With no push to compare, GitLab counts every file as changed.
  const hasDiff = source === "merge_request_event" || (source === "push" && ref.isTag !== true);
  return {
    source,
    ref,
    project: checkout.project,
    variables: known(variables, "$", ruleValue),
    inputs: known(inputs, "the input ", (_, text) => text),
    predefined: predefinedVariables({ ...checkout, source, ref, description }),
    isOurs: (key) => key === PIPELINE_NAME || key.startsWith("SCHEDSYNC_") || checkout.scheduleVariables.has(key),
    changes: hasDiff ? CHANGED_FILES : true,
  };
}

const texts = <T extends ReadonlyMap<string, unknown>>(from: T, text: (from: T, key: string) => string | undefined) =>
  new Map(from.keys().map((key) => [key, text(from, key)]));

export function declaredPipeline(schedule: DeclaredSchedule, checkout: Checkout): Pipeline {
  const { file } = checkout;
  const variables = texts(schedule.variables, declaredText);
  if (file.marker === "variable") variables.set(ID_VARIABLE, scheduleId(file, schedule.name));
  const description = markedDescription(file, schedule.name, schedule.description);
  const inputs = texts(schedule.inputs, declaredText);
  return sourcePipeline({ source: "schedule", ref: schedule.ref, variables, inputs, description }, checkout);
}

export function livePipeline(
  schedule: Pick<LiveSchedule, "description" | "ref" | "variables" | "inputs">,
  checkout: Checkout,
): Pipeline {
  const { description, ref } = schedule;
  const variables = schedule.variables && texts(schedule.variables, liveText);
  const inputs = schedule.inputs && texts(schedule.inputs, liveText);
  const fullRef = isTagRef(ref) ? ref : branchRef(ref);
  const pipeline = sourcePipeline({ source: "schedule", ref: fullRef, variables, inputs, description }, checkout);
  // Where variables can be read and inputs cannot, the server is too old to have any.
  if (variables) return pipeline;
  const unreadable = unknown("the token cannot read the schedule's variables and inputs");
  return { ...pipeline, variables: unreadable, inputs: inputs ? pipeline.inputs : unreadable };
}

/** `sent` is what the request holds, the overrides of predefined variables included. */
export const backfillPipeline = (sent: Omit<PipelineOptions, "source">, checkout: Checkout): Pipeline =>
  sourcePipeline({ ...sent, source: "api" }, checkout);

/** Stands for every pipeline at once: all that depends on the pipeline is unknown. */
export function anyPipeline(): Pipeline {
  const anything = unknown("it depends on the pipeline");
  return {
    source: "",
    ref: { name: anything, isTag: anything, isDefault: false },
    project: undefined,
    variables: anything,
    inputs: anything,
    predefined: () => undefined,
    isOurs: () => false,
    changes: anything,
  };
}

/** What the YAML's `variables` say of a name: undefined when they do not set it. */
export interface YamlScope {
  get: (name: string) => Text | undefined;
  /** Why they may set more than can be seen. */
  open: Unknown | undefined;
}

/** In GitLab's order of precedence. `include` is resolved before there are any variables of the YAML. */
export function lookupVariable(name: string, pipeline: Pipeline, yaml?: YamlScope): Text {
  const { variables } = pipeline;
  if (isUnknown(variables)) {
    const predefined = pipeline.predefined(name);
    return predefined === undefined ? variables : predefined;
  }
  const value = variables.get(name) ?? yaml?.get(name) ?? pipeline.predefined(name);
  if (value !== undefined) return value;
  return pipeline.isOurs(name) ? (yaml?.open ?? null) : unknown(`$${name} may be a project or group variable`);
}
