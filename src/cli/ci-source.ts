import type { Config } from "../config/config.ts";
import { UserError } from "../errors.ts";
import type { GitLab } from "../gitlab/client.ts";
import { readMergedCi } from "../gitlab/projects.ts";
import type { CiConfig } from "../jobs/load.ts";
import type { CiSource } from "../jobs/source.ts";
import { shortRef } from "../schedule/ref.ts";
import type { Project } from "../schedule/schedule.ts";
import { checkoutOf, checkoutRoot, ciPath, hasLocalCi, isLocalProject } from "./checkout.ts";
import type { Session } from "./session.ts";

/**
 * The checkout speaks for its own project's default branch, since on a merge request it is what that will become.
 * GitLab's lint endpoint speaks for the rest. What cannot be read leaves the jobs unknown, and is never an error.
 */
export function ciSource(session: Session, config: Config, gitlab: GitLab): CiSource {
  const jobs = () => import("../jobs/load.ts");
  const local = () =>
    gitlab.once("local ci", async () => (await jobs()).loadCheckoutConfig(checkoutRoot(session), ciPath(session)));

  async function load(project: Project, ref: string): Promise<CiConfig | undefined> {
    const here = hasLocalCi(session) && isLocalProject(session, config, project.path);
    if (here && shortRef(ref) === project.defaultBranch) return local();
    const merged = await readMergedCi(gitlab, project, shortRef(ref));
    if (merged) return gitlab.once(`merged ci ${merged}`, async () => (await jobs()).configFromMergedYaml(merged));
    return here ? local() : undefined;
  }

  let shared: ReturnType<typeof checkoutOf> | undefined;
  return (project, ref) =>
    gitlab.once(`ci ${project.id} ${ref}`, async () => {
      try {
        const ci = await load(project, ref);
        shared ??= checkoutOf(config, undefined, undefined);
        return (
          ci && { config: ci, checkout: { ...shared, project: project.path, defaultBranch: project.defaultBranch } }
        );
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        session.terminal.info(`Note: the jobs of ${project.path} are unknown. ${error.message.split("\n")[0]}`);
        return undefined;
      }
    });
}
