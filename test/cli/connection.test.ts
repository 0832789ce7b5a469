import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { describe, expect, test } from "@jest/globals";
import { replies, startSandbox } from "../sandbox/index.ts";
import { workspace } from "../support/cli.ts";
import { scene } from "../support/scene.ts";

const FILE = { schedules: { etl: { cron: "0 2 * * *" } } };
const NONE = { GITLAB_URL: "", GITLAB_TOKEN: "", GITLAB_PROJECT: "" };
const refusal = (message) => ({ code: 1, stderr: expect.stringContaining(message) });

function setOrigin({ path }, url) {
  execFileSync("git", ["init", "-q"], { cwd: path });
  execFileSync("git", ["remote", "add", "origin", url], { cwd: path });
}

describe("the token, server and project", () => {
  test.each([
    [{ GITLAB_TOKEN: "" }, "GITLAB_TOKEN is not set"],
    [{ GITLAB_TOKEN: "", CI_JOB_TOKEN: "job" }, "refuses job tokens"],
    [{ GITLAB_TOKEN: "two\nlines" }, "Copy it again"],
    [{ GITLAB_URL: "" }, "No GitLab server"],
    [{ GITLAB_URL: "http://user:hunter2@127.0.0.1" }, "no user, password"],
    [{ GITLAB_PROJECT: "" }, "No project is set"],
  ])("%j is refused before any request", async (env, message) => {
    await using s = await scene(FILE);
    const result = await s.run("plan", { env });
    expect([result, s.gitlab.requests, result.output.includes("hunter2")]).toMatchObject([refusal(message), [], false]);
  });

  test(".env fills in what is unset, except in CI", async () => {
    await using s = await scene(FILE);
    const { GITLAB_URL, GITLAB_TOKEN } = s.gitlab.env();
    s.directory.write({ ".env": `GITLAB_URL=${GITLAB_URL}\nGITLAB_TOKEN="${GITLAB_TOKEN}"\nGITLAB_PROJECT=no/such\n` });
    const env = { ...NONE, GITLAB_PROJECT: "data/warehouse" };
    expect((await s.run("plan", { env })).code).toBe(0);
    expect(await s.run("plan", { env: { ...env, CI: "true" } })).toMatchObject(refusal("GITLAB_TOKEN is not set"));
  });

  test("a CI job needs only the token", async () => {
    await using s = await scene(FILE);
    const env = {
      GITLAB_URL: "",
      GITLAB_PROJECT: "",
      CI: "true",
      CI_SERVER_URL: s.gitlab.env().GITLAB_URL,
      CI_PROJECT_PATH: "data/warehouse",
    };
    expect([(await s.run("apply --yes", { env })).code, s.project.schedules.length]).toEqual([0, 1]);
  });

  test("under a sub-path, the project comes from origin", async () => {
    await using s = await scene(FILE, { basePath: "/gitlab" });
    setOrigin(s.directory, `${s.gitlab.env().GITLAB_URL}/data/warehouse.git`);
    expect([(await s.run("apply --yes", { env: { GITLAB_PROJECT: "" } })).code, s.project.schedules.length]).toEqual([
      0, 1,
    ]);
  });

  test("an origin on another server names neither the server nor the project", async () => {
    await using s = await scene(FILE);
    setOrigin(s.directory, "git@example.invalid:data/warehouse.git");
    expect(await s.run("plan", { env: { GITLAB_PROJECT: "" } })).toMatchObject(refusal("No project is set"));
    expect(await s.run("plan", { env: { GITLAB_URL: "" } })).toMatchObject(refusal("No GitLab server"));
  });
});

describe("what stands between", () => {
  test("a sign-in page", async () => {
    await using s = await scene(FILE);
    s.gitlab.fault({ times: Infinity, reply: replies.signInPage });
    expect(await s.run("apply --yes")).toMatchObject(refusal("sign-in page"));
  });

  test("a redirect to another origin is not followed", async () => {
    await using s = await scene(FILE);
    await using other = await startSandbox();
    s.gitlab.fault({ times: Infinity, reply: replies.redirect(`${other.url}/api/v4/user`) });
    expect([await s.run("plan"), other.requests]).toMatchObject([refusal("not followed"), []]);
  });

  test.each([{ stall: true }, { stall: "body", when: "after" }])("a server that stalls (%j)", async (stall) => {
    await using s = await scene(FILE);
    s.gitlab.fault({ times: Infinity, ...stall });
    expect(await s.run("plan --timeout 1")).toMatchObject(refusal("--timeout"));
  });

  test("a self-signed certificate is trusted only when it is named", async () => {
    using keys = workspace();
    const words =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=sandbox -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert";
    execFileSync("openssl", words.split(" "), { cwd: keys.path, stdio: "ignore" });
    await using s = await scene(FILE, {
      tls: { key: keys.read("key"), cert: keys.read("cert") },
      files: { "ca.pem": keys.read("cert") },
    });
    expect(await s.directory.run("plan")).toMatchObject(refusal("--ca-file"));
    expect((await s.directory.run("plan --ca-file ca.pem")).code).toBe(0);
    expect((await s.directory.run("plan", { env: { CI_SERVER_TLS_CA_FILE: "ca.pem" } })).code).toBe(0);
  });

  test("a proxy is used, unless NO_PROXY says otherwise", async () => {
    await using s = await scene(FILE);
    const { port } = new URL(s.gitlab.url);
    let uses = 0;
    await using proxy = createServer((incoming, outgoing) => {
      uses++;
      const { method, headers, url } = incoming;
      const forwarded = request({ host: "127.0.0.1", port, method, headers, path: url.replace(s.gitlab.url, "") });
      incoming.pipe(
        forwarded.on("response", (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers))),
      );
    });
    proxy.on("connect", (_, socket) => {
      uses++;
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket
        .on("error", () => {})
        .pipe(connect(port, "127.0.0.1").on("error", () => {}))
        .pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const env = { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` };
    expect([(await s.directory.run("plan", { env: { ...env, NO_PROXY: "127.0.0.1" } })).code, uses]).toEqual([0, 0]);
    expect([(await s.directory.run("plan", { env })).code, uses > 0]).toEqual([0, true]);
  });
});
