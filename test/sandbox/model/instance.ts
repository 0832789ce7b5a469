import { Project } from "./project.ts";
import { dictionary, findById } from "./records.ts";
import { runWorker } from "./worker.ts";

const BOT = "schedsync-bot";

/** Those of a self-managed server. */
const DEFAULT_SETTINGS = {
  version: "19.5.0",
  graphql: true,
  scheduleLimit: 10,
  workerCron: "3-59/10 * * * *",
  dailyLimit: undefined,
  pipelineLimit: undefined,
  activeJobsLimit: undefined,
  playDelay: 20,
  now: () => Date.now(),
};

export class Instance {
  settings;
  defaultUser = BOT;
  users = dictionary();
  tokens = new Map();
  groups = [];
  projects = [];
  /** What hooks and handlers threw. Closing the sandbox throws the first. */
  errors = [];
  #projectsByPath = new Map();
  #groupsByPath = new Map();
  #lastIds = { user: 10, token: 20, group: 50, project: 100, schedule: 1000, note: 5000, pipeline: 10_000 };
  #timers = new Set();

  constructor(settings) {
    this.settings = { ...DEFAULT_SETTINGS, ...settings };
    this.addUser(BOT, { role: "maintainer", bot: true });
    for (const role of ["maintainer", "developer", "reporter"]) this.addUser(role, { role });
  }

  now() {
    return this.settings.now();
  }

  nextId(kind) {
    return ++this.#lastIds[kind];
  }

  isAtLeast(release) {
    return this.settings.version.localeCompare(release, "en", { numeric: true }) >= 0;
  }

  addUser(username, seed = {}) {
    const defaults = { name: username, role: "maintainer", state: "active", bot: false, admin: false };
    this.users[username] = { id: this.nextId("user"), username, ...defaults, token: this.addToken(username), ...seed };
    return this.users[username];
  }

  addToken(username = BOT, seed = {}) {
    const id = this.nextId("token");
    const secret = `sandbox-token-${id}-${username}`;
    const defaults = { scopes: ["api"], expiresAt: null, revoked: false, createdAt: this.now() };
    this.tokens.set(secret, { id, username, ...defaults, ...seed });
    return secret;
  }

  addGroup(path) {
    if (path === "" || this.findGroup(path)) return;
    this.addGroup(parentOf(path));
    const group = { id: this.nextId("group"), path };
    this.groups.push(group);
    this.#groupsByPath.set(path.toLowerCase(), group);
  }

  addProject(path, seed = {}) {
    const project = new Project(this, seed);
    this.projects.push(project);
    this.moveProject(project, path);
    return project;
  }

  /** The former path keeps leading to the project, as GitLab's redirect routes do. */
  moveProject(project, path) {
    Object.assign(project, { path, group: parentOf(path), name: path.split("/").at(-1) });
    this.addGroup(project.group);
    this.#projectsByPath.set(path.toLowerCase(), project);
  }

  findProject(idOrPath) {
    return lookUp(this.projects, this.#projectsByPath, idOrPath);
  }

  findGroup(idOrPath) {
    return lookUp(this.groups, this.#groupsByPath, idOrPath);
  }

  runWorker(options) {
    return runWorker(this, options);
  }

  /** Stands in for GitLab's background jobs. */
  later(delay, work) {
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      Promise.try(work).catch((error) => this.errors.push(error));
    }, delay);
    this.#timers.add(timer);
  }

  cancelBackgroundWork() {
    for (const timer of this.#timers) clearTimeout(timer);
  }
}

const parentOf = (path) => path.split("/").slice(0, -1).join("/");

const lookUp = (records, byPath, key) =>
  /^\d+$/.test(key) ? findById(records, Number(key)) : byPath.get(key.toLowerCase());
