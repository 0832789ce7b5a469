import * as z from "zod/mini";
import type { User } from "../schedule/schedule.ts";
import type { GitLab } from "./client.ts";
import { orUndefined } from "./error.ts";

export interface Token {
  /** Undefined for a fine-grained token, whose rights cannot be read from its scopes. */
  access: "read" | "write" | undefined;
  /** `YYYY-MM-DD` */
  expiresOn: string | undefined;
}

const user = z.object({ id: z.number(), username: z.string(), is_admin: z.nullish(z.boolean()) });
const token = z.object({ scopes: z.array(z.string()), expires_at: z.nullish(z.string()) });

export const readCaller = (gitlab: GitLab): Promise<User & { admin: boolean }> =>
  gitlab.once("user", async () => {
    const { id, username, is_admin } = await gitlab.rest(user, (rest) => rest.users.showCurrentUser());
    return { id, username, admin: is_admin === true };
  });

/** Undefined for a kind of token that cannot describe itself, such as OAuth's. */
export const readToken = (gitlab: GitLab): Promise<Token | undefined> =>
  gitlab.once("token", async () => {
    const found = await gitlab.rest(token, (rest) => rest.tokens.show()).catch(orUndefined(400, 401, 403, 404));
    if (!found) return undefined;
    const access = found.scopes.includes("api") ? "write" : found.scopes.includes("read_api") ? "read" : undefined;
    return { access, expiresOn: found.expires_at?.slice(0, 10) };
  });

/** GraphQL may give a fine-grained token an empty list where there are variables. */
export const seesAllThroughGraphql = async (gitlab: GitLab): Promise<boolean> =>
  (await readToken(gitlab))?.access !== undefined;

/** Why this server cannot take inputs, if it cannot. An older one would drop them without an error. */
export const inputsRefusal = (gitlab: GitLab): Promise<string | undefined> =>
  gitlab.once("inputs", async () => {
    const shape = z.object({ version: z.string() });
    const ask = (route: string) => gitlab.rest(shape, async (rest) => (await rest.metadata.requester.get(route)).body);
    // Both give the version, and a token or a proxy may allow only one.
    const { version } = (await ask("metadata").catch(orUndefined(403, 404))) ?? (await ask("version"));
    const [major = 0, minor = 0] = version.split(".").map(Number);
    const old = major < 17 || (major === 17 && minor < 11);
    return old ? `Inputs need GitLab 17.11, and this server runs ${version}. Upgrade it, or use variables.` : undefined;
  });
