const html = (status, title) => ({
  status,
  headers: { "content-type": "text/html; charset=utf-8" },
  body: `<!DOCTYPE html>\n<html><head><title>${title}</title></head><body><h1>${title}</h1></body></html>\n`,
});

/** What stands in front of GitLab answers: a proxy, the general rate limit, single sign-on. */
export const replies = {
  badGateway: html(502, "502 Bad Gateway"),
  signInPage: html(200, "Sign in · GitLab"),
  notFoundPage: html(404, "Not Found"),
  rateLimited: (seconds) => ({ status: 429, headers: { "retry-after": String(seconds) }, body: "Retry later\n" }),
  redirect: (location, status = 302) => ({ status, headers: { location } }),
};

export const newFault = (options) => ({ match: "", nth: 1, times: 1, when: "before", ...options, seen: 0, hits: 0 });

function matches(match, request) {
  if (typeof match === "function") return match(request);
  return typeof match === "string" ? request.line.includes(match) : match.test(request.line);
}

/** The faults that strike this request, which is counted against each. */
export function takeFaults(faults, request) {
  return faults.filter((fault) => {
    if (!matches(fault.match, request) || ++fault.seen < fault.nth || fault.hits >= fault.times) return false;
    fault.hits++;
    return true;
  });
}
