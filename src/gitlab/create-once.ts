import type { Clock } from "../cron/time.ts";
import { failureOf } from "./error.ts";

const ATTEMPTS = 3;

/**
 * Creates something whose copy would be untidy but harmless. After a lost reply it is looked for, and sent again only
 * if it is not there. Pipelines are never started this way.
 */
export async function createOnce<T>(
  clock: Clock,
  create: () => Promise<T>,
  find: () => Promise<T | undefined>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await create();
    } catch (error) {
      const { uncertain, reason, status } = failureOf(error);
      if (!uncertain) throw error;
      // GitLab may still be working on the request that a proxy gave up on.
      for (const wait of [100, 900, 2000]) {
        await clock.sleep(wait * attempt);
        const found = await find();
        if (found !== undefined) return found;
      }
      // After a timeout it is known to be slow, and may land at any time.
      if (attempt === ATTEMPTS || reason === "timeout" || status === 504) throw error;
    }
  }
}
