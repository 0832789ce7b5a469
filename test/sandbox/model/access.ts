import { resolveRef, rulesFor, shortRef } from "./refs.ts";

export const ACCESS_LEVELS = { guest: 10, reporter: 20, developer: 30, maintainer: 40, owner: 50 };

/** GitLab's policies for one user, who may be anonymous or deleted, in one project. */
export class Access {
  project;
  user;
  level;

  constructor(project, user) {
    this.project = project;
    this.user = user;
    const isMember = user && Object.hasOwn(project.members, user.username);
    const role = user?.admin ? "owner" : isMember ? project.members[user.username] : user?.role;
    this.level = user?.state === "active" ? (ACCESS_LEVELS[role] ?? 0) : 0;
  }

  /** False for everyone when the role is `no_one` or `no_one_allowed`. */
  is(role) {
    return this.level >= (ACCESS_LEVELS[role] ?? Infinity);
  }

  #reads(role) {
    return this.is(role) || this.project.visibility === "public";
  }

  /** Archiving a project or turning CI off withdraws every right over pipelines but that of reading. */
  #runs(role) {
    return this.is(role) && this.project.ciEnabled && !this.project.archived;
  }

  #owns(schedule) {
    return this.#runs("developer") && schedule.owner === this.user.username;
  }

  #branchAllows(name, ...actions) {
    const rules = rulesFor(this.project.protectedBranches, name);
    const allowed = rules.length === 0 || rules.some((rule) => actions.some((action) => this.is(rule[action])));
    return allowed && this.is("developer") && !this.project.archived;
  }

  get readProject() {
    return this.#reads("guest");
  }

  get readCode() {
    return this.#reads("reporter");
  }

  get readPipelines() {
    return this.#reads("reporter") && this.project.ciEnabled;
  }

  get createPipelines() {
    return this.#runs("developer");
  }

  get setVariables() {
    return this.is(this.project.variablesRole);
  }

  push(branch) {
    return this.#branchAllows(branch, "push");
  }

  runOn(ref) {
    const isTag = ref.startsWith("refs/tags/") || resolveRef(this.project, ref).some(({ tag }) => tag);
    if (!isTag) return this.createPipelines && this.#branchAllows(shortRef(ref), "push", "merge");
    const roles = rulesFor(this.project.protectedTags, shortRef(ref));
    return this.createPipelines && (roles.length === 0 || roles.some((role) => this.is(role)));
  }

  /** Delete it, take it over, and see its variables and inputs. */
  adminSchedule(schedule) {
    return this.#runs("maintainer") || this.#owns(schedule);
  }

  updateSchedule(schedule) {
    return this.runOn(schedule.ref) && (this.user.admin || this.#owns(schedule));
  }

  updatePipeline({ tag, ref }) {
    return this.runOn(`refs/${tag ? "tags" : "heads"}/${ref}`);
  }

  readPipelineVariables(pipeline) {
    return this.#runs("maintainer") || (this.updatePipeline(pipeline) && pipeline.user === this.user.username);
  }
}

/** The projects of a group that a user can see, newest first. */
export function groupProjects(gitlab, user, group, { subgroups, shared }) {
  const belongs = (project) =>
    project.group === group.path ||
    (subgroups && project.group.startsWith(`${group.path}/`)) ||
    (shared && project.sharedWith.includes(group.path));
  return gitlab.projects.filter((project) => belongs(project) && new Access(project, user).readProject).reverse();
}

export function visibleGroup(gitlab, user, idOrPath) {
  const group = gitlab.findGroup(idOrPath);
  return group && (user?.role || groupProjects(gitlab, user, group, { subgroups: true }).length > 0)
    ? group
    : undefined;
}
