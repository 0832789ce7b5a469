import { hash } from "node:crypto";
import { nextRunAt } from "./next-run.ts";
import { newPipeline } from "./pipeline.ts";
import { dictionary, withEpochTimes } from "./records.ts";

export class Project {
  gitlab;
  id;
  path = "";
  name = "";
  group = "";
  defaultBranch = "main";
  branches = dictionary();
  tags = dictionary();
  protectedBranches;
  protectedTags = {};
  visibility = "private";
  members = dictionary();
  sharedWith = [];
  archived = false;
  ciEnabled = true;
  variablesRole = "maintainer";
  ciConfigPath = "";
  ci = undefined;
  workflowName = undefined;
  jobsPerPipeline = 1;
  outcome = undefined;
  refusal = undefined;
  schedules = [];
  pipelines = [];
  mergeRequests = [];
  /** The windows of the pipeline creation limit, by user and commit. */
  creationWindows = new Map();
  queuedPlays = new Set();
  #commits = 0;

  constructor(gitlab, { branches, tags = [], ...seed }) {
    this.gitlab = gitlab;
    this.id = gitlab.nextId("project");
    Object.assign(this, seed);
    this.protectedBranches ??= { [this.defaultBranch]: { push: "maintainer", merge: "maintainer" } };
    for (const branch of branches ?? [this.defaultBranch]) this.push(branch);
    for (const tag of tags) this.tags[tag] = this.#commit();
  }

  get webUrl() {
    return `${this.gitlab.url}/${this.path}`;
  }

  get isEmpty() {
    return Object.keys(this.branches).length === 0;
  }

  #commit() {
    return hash("sha1", `${this.id}:${++this.#commits}`);
  }

  push(branch = this.defaultBranch) {
    this.branches[branch] = this.#commit();
    return this.branches[branch];
  }

  /** Stores what it is given, unchecked, so that tests can seed what only older releases would have saved. */
  addSchedule(seed = {}) {
    const { gitlab } = this;
    const id = gitlab.nextId("schedule");
    const { createdAt = gitlab.now(), variables, inputs, ...given } = withEpochTimes(seed);
    const schedule = {
      id,
      description: `Schedule ${id}`,
      ref: `refs/heads/${this.defaultBranch}`,
      cron: "0 2 * * *",
      timezone: "UTC",
      active: true,
      owner: gitlab.defaultUser,
      variables: dictionary(variables),
      inputs: dictionary(inputs),
      createdAt,
      updatedAt: createdAt,
      ...given,
    };
    if (!("nextRunAt" in given)) schedule.nextRunAt = nextRunAt(gitlab.settings, schedule, gitlab.now());
    this.schedules.push(schedule);
    return schedule;
  }

  /** The schedule whose description is this text, or else begins with it. */
  schedule(description) {
    return (
      this.schedules.find((schedule) => schedule.description === description) ??
      this.schedules.find((schedule) => schedule.description.startsWith(description))
    );
  }

  addPipeline(seed = {}) {
    const pipeline = newPipeline(this, withEpochTimes(seed));
    this.pipelines.push(pipeline);
    return pipeline;
  }

  addMergeRequest({ iid = this.mergeRequests.length + 1, notes = [] } = {}) {
    const { gitlab } = this;
    const defaults = { author: "maintainer", body: "A comment", createdAt: gitlab.now(), updatedAt: gitlab.now() };
    const mergeRequest = { iid, notes: notes.map((note) => ({ id: gitlab.nextId("note"), ...defaults, ...note })) };
    this.mergeRequests.push(mergeRequest);
    return mergeRequest;
  }
}
