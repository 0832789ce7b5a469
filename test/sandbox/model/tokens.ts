/** The access token that a request carries, as sent. A `JOB-TOKEN` is not one. */
export const presentedSecret = (headers) =>
  headers["private-token"] ?? /^Bearer (.+)$/i.exec(headers.authorization ?? "")?.[1];

/** A token ends at midnight UTC, as its date of expiry begins. */
export const isExpired = (token, now) => token.expiresAt !== null && Date.parse(token.expiresAt) <= now;

export const isGranular = (token) => token?.scopes.includes("granular") ?? false;

export const hasScope = (token, scopes) => isGranular(token) || scopes.some((scope) => token.scopes.includes(scope));
