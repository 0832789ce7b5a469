import { isoTime } from "../model/records.ts";
import { isExpired } from "../model/tokens.ts";
import { userEntity } from "./entities.ts";

const metadata = {
  handle: ({ gitlab }) => ({
    body: { version: gitlab.settings.version, revision: "sandbox", kas: { enabled: false }, enterprise: false },
  }),
};

export const identityRoutes = {
  "GET /metadata": metadata,
  "GET /version": metadata,

  "GET /user": {
    handle: ({ gitlab, user }) => ({
      body: { ...userEntity(gitlab, user.username), bot: user.bot, ...(user.admin && { is_admin: true }) },
    }),
  },

  "GET /personal_access_tokens/self": {
    anyScope: true,
    handle: ({ gitlab, token, user }) => ({
      body: {
        id: token.id,
        name: `token ${token.id}`,
        revoked: token.revoked,
        created_at: isoTime(token.createdAt),
        scopes: token.scopes,
        user_id: user.id,
        active: !isExpired(token, gitlab.now()),
        expires_at: token.expiresAt,
      },
    }),
  },
};
