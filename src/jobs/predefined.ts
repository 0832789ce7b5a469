import { isBranchRef, isTagRef, shortRef } from "../schedule/ref.ts";
import { isUnknown, type Text, type Truth, type Unknown, unknown } from "./unknown.ts";

export interface Ref {
  name: string | Unknown;
  isTag: Truth;
  isDefault: boolean;
}

export interface Origin {
  source: string;
  ref: Ref;
  project?: string;
  defaultBranch?: string;
  /** Of the schedule that starts the pipeline. */
  description?: string;
}

/** One object, so that two variables that hold it compare as equal. */
const DEFAULT_BRANCH = unknown("the name of the default branch is not known offline", "filled");

const USUAL_DEFAULTS = new Set(["main", "master"]);

export function resolveRef(ref: string | undefined, defaultBranch: string | undefined): Ref {
  if (ref === undefined) return { name: defaultBranch ?? DEFAULT_BRANCH, isTag: false, isDefault: true };
  const name = shortRef(ref);
  if (isTagRef(ref)) return { name, isTag: true, isDefault: false };
  const isDefault = defaultBranch === undefined ? USUAL_DEFAULTS.has(name) : name === defaultBranch;
  const isBranch = isBranchRef(ref) || isDefault || USUAL_DEFAULTS.has(name) || name === "develop";
  const either = `the ref ${name} may be a branch or a tag (write refs/heads/${name} or refs/tags/${name})`;
  return { name, isTag: isBranch ? false : unknown(either), isDefault };
}

/** The ref's name where `applies` holds, and otherwise not set. */
function nameIf(applies: Truth, name: Ref["name"]): Text {
  if (!isUnknown(applies)) return applies ? name : null;
  return isUnknown(name) ? applies : { ...applies, among: [name, null] };
}

const slug = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z\d]/g, "-")
    .slice(0, 63)
    .replace(/^-+|-+$/g, "");

/** Variables that exist only in pipelines from certain sources. */
const BY_SOURCE: readonly [names: RegExp, sources: readonly string[]][] = [
  [/^CI_MERGE_REQUEST_/, ["merge_request_event"]],
  [/^CI_EXTERNAL_PULL_REQUEST_/, ["external_pull_request_event"]],
  [/^(CI_PIPELINE_TRIGGERED|CI_TRIGGER_SHORT_TOKEN|TRIGGER_PAYLOAD)$/, ["trigger", "pipeline"]],
  [/^CI_UPSTREAM_/, ["pipeline", "parent_pipeline"]],
  [/^CHAT_(CHANNEL|INPUT|USER_ID)$/, ["chat"]],
];

const NEVER_BLANK =
  /^CI_(MERGE_REQUEST_(I?ID|EVENT_TYPE|(SOURCE|TARGET)_BRANCH_NAME)|COMMIT_(SHORT_)?SHA|COMMIT_REF_SLUG|PROJECT_(ID|NAME|NAMESPACE|PATH|URL)|SERVER_(HOST|URL))$/;

function otherVariable(name: string, source: string): Text | undefined {
  const sources = BY_SOURCE.find(([names]) => names.test(name))?.[1];
  if (sources && !sources.includes(source)) return null;
  // Only names that GitLab is sure to set: a schedule may well have a CI_ name of its own.
  if (!sources && !NEVER_BLANK.test(name) && !/^(CI_(COMMIT|PROJECT|SERVER|JOB)|GITLAB_USER)_/.test(name))
    return undefined;
  return unknown(`$${name} is known only to GitLab`, NEVER_BLANK.test(name) ? "filled" : undefined);
}

export function predefinedVariables(origin: Origin): (name: string) => Text | undefined {
  const { source, ref, project, defaultBranch, description } = origin;
  const forMergeRequest = source === "merge_request_event";
  const isBranch = isUnknown(ref.isTag) ? ref.isTag : !ref.isTag && !forMergeRequest;
  const values = new Map<string, Text | undefined>([
    ["CI", "true"],
    ["GITLAB_CI", "true"],
    ["CI_PIPELINE_SOURCE", source],
    ["CI_PIPELINE_SCHEDULE_DESCRIPTION", description ?? null],
    // The pipeline is not saved yet when rules are evaluated.
    ["CI_PIPELINE_CREATED_AT", null],
    ["CI_DEFAULT_BRANCH", defaultBranch ?? DEFAULT_BRANCH],
    ["CI_COMMIT_REF_NAME", ref.name],
    ["CI_COMMIT_BRANCH", nameIf(isBranch, ref.name)],
    ["CI_COMMIT_TAG", nameIf(ref.isTag, ref.name)],
  ]);
  if (!isUnknown(ref.name)) values.set("CI_COMMIT_REF_SLUG", slug(ref.name));
  if (ref.isTag === false) values.set("CI_COMMIT_TAG_MESSAGE", null);
  // Merge requests go to the default branch, not from it.
  const hasNone = !forMergeRequest && (ref.isDefault || ref.isTag === true);
  values.set("CI_OPEN_MERGE_REQUESTS", hasNone ? null : unknown("the branch may have an open merge request"));
  // A project may be named by its number, which tells nothing of its path.
  if (project?.includes("/")) {
    const folders = project.split("/");
    values.set("CI_PROJECT_PATH", project);
    values.set("CI_PROJECT_NAME", folders.at(-1));
    values.set("CI_PROJECT_NAMESPACE", folders.slice(0, -1).join("/"));
    values.set("CI_PROJECT_ROOT_NAMESPACE", folders[0]);
  }
  return (name) => values.getOrInsertComputed(name, () => otherVariable(name, source));
}
