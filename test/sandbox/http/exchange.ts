import { setTimeout as sleep } from "node:timers/promises";
import { answerGraphql } from "../graphql/endpoint.ts";
import { answerRest } from "../rest/router.ts";
import { replies, takeFaults } from "./faults.ts";
import { Refusal, serialize } from "./reply.ts";
import { readRequest } from "./request.ts";

function answer(gitlab, request) {
  try {
    if (request.api === "rest") return answerRest(gitlab, request);
    if (request.api === "graphql" && gitlab.settings.graphql) return answerGraphql(gitlab, request);
    return replies.notFoundPage;
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    gitlab.errors.push(error);
    return { status: 500, body: { message: "500 Internal Server Error" } };
  }
}

/** Runs the faults of one moment, and returns the one that takes the place of GitLab's reply, if any. */
async function strike(gitlab, faults, when, request) {
  for (const fault of faults.filter((candidate) => candidate.when === when)) {
    await Promise.try(() => fault.run?.(request)).catch((error) => gitlab.errors.push(error));
    if (fault.delay) await sleep(fault.delay);
    if (fault.reply || fault.reset || fault.stall) return fault;
  }
  return undefined;
}

async function sleepUntil(time) {
  const left = time - performance.now();
  if (left > 0) await sleep(Math.ceil(left));
}

/** One request from its first byte to its last, with latency and faults. */
export async function exchange(gitlab, incoming, outgoing) {
  const arrived = performance.now();
  const closed = new Promise((resolve) => outgoing.once("close", resolve));
  const request = await readRequest(incoming, gitlab.settings.basePath);
  if (!request) return;
  gitlab.requests.push(request);
  const faults = takeFaults(gitlab.faults, request);
  const { latency: setting, tls } = gitlab.settings;
  const latency = typeof setting === "function" ? setting(request) : setting;

  // The state changes midway, as it does across a network, and the sandbox's own work counts towards the latency.
  await sleepUntil(arrived + latency / 2);
  let fault = await strike(gitlab, faults, "before", request);
  let reply;
  if (!fault) {
    reply = answer(gitlab, request);
    request.status = reply.status ?? 200;
    fault = await strike(gitlab, faults, "after", request);
  }
  const { status, headers, text } = serialize(fault?.reply ?? reply ?? {});
  request.status = fault?.reset ? "reset" : fault?.stall ? "stalled" : status;
  await Promise.try(() => gitlab.afterRequest?.(request)).catch((error) => gitlab.errors.push(error));
  await sleepUntil(arrived + latency);

  if (fault?.reset) {
    // Node can send a TCP reset only on a plain socket.
    if (tls || incoming.socket.destroyed) incoming.socket.destroy();
    else incoming.socket.resetAndDestroy();
  } else if (fault?.stall) {
    if (fault.stall === "body") outgoing.writeHead(status, headers).write(text.slice(0, text.length / 2));
    await closed;
  } else {
    outgoing.writeHead(status, headers).end(text);
  }
}
