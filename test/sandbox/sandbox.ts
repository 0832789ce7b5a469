import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { exchange } from "./http/exchange.ts";
import { newFault } from "./http/faults.ts";
import { Instance } from "./model/instance.ts";

/** A GitLab instance behind a loopback port, with a record of its traffic. */
class Sandbox extends Instance {
  url = "";
  requests = [];
  faults = [];
  inFlight = new Set();
  maxInFlight = 0;
  afterRequest = undefined;
  #server;

  async listen() {
    const { tls, port, basePath } = this.settings;
    this.#server = tls ? https.createServer(tls) : http.createServer();
    this.#server.on("request", (incoming, outgoing) => {
      const done = exchange(this, incoming, outgoing)
        .catch((error) => this.errors.push(error))
        .finally(() => this.inFlight.delete(done));
      this.maxInFlight = Math.max(this.maxInFlight, this.inFlight.add(done).size);
    });
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    this.url = `${tls ? "https" : "http"}://127.0.0.1:${this.#server.address().port}${basePath}`;
  }

  env(project = this.projects[0], username = this.defaultUser) {
    return {
      GITLAB_URL: this.url,
      GITLAB_TOKEN: this.users[username].token,
      ...(project && { GITLAB_PROJECT: project.path }),
    };
  }

  fault(options) {
    const fault = newFault(options);
    this.faults.push(fault);
    return fault;
  }

  /** GraphQL is sent by POST, but only ever reads. */
  writes() {
    return this.requests.filter(({ method, path }) => method !== "GET" && path !== "/graphql");
  }

  clearLog() {
    this.requests = [];
    this.maxInFlight = 0;
  }

  /** Like GitLab, the sandbox finishes a request whose client has died. */
  async idle() {
    while (this.inFlight.size > 0) await Promise.all(this.inFlight);
  }

  async close() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
    await this.idle();
    this.cancelBackgroundWork();
    if (this.errors.length > 0) throw this.errors.splice(0)[0];
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

export async function startSandbox(settings = {}) {
  const sandbox = new Sandbox({ latency: 0, port: 0, basePath: "", ...settings });
  await sandbox.listen();
  return sandbox;
}
