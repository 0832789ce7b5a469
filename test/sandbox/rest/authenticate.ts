import { Refusal, unauthorized } from "../http/reply.ts";
import { hasScope, isExpired, presentedSecret } from "../model/tokens.ts";

const invalidToken = (description) => new Refusal(401, { error: "invalid_token", error_description: description });

export function authenticate(gitlab, { method, headers }, { anyScope }) {
  const token = gitlab.tokens.get(presentedSecret(headers));
  const user = token && gitlab.users[token.username];
  if (!user) throw unauthorized();
  if (isExpired(token, gitlab.now())) {
    throw invalidToken("Token is expired. You can either do re-authorization or token refresh.");
  }
  if (token.revoked) throw invalidToken("Token was revoked. You have to re-authorize from the user.");
  const scopes = method === "GET" ? ["api", "read_api"] : ["api"];
  if (!anyScope && !hasScope(token, scopes)) {
    throw new Refusal(403, {
      error: "insufficient_scope",
      error_description: "The request requires higher privileges than provided by the access token.",
      scope: scopes.join(" "),
    });
  }
  if (user.state !== "active") throw new Refusal(403, { message: "403 Forbidden - Your account has been blocked." });
  return { token, user };
}
