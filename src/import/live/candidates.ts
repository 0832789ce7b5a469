import type { GitLab } from "../../gitlab/client.ts";
import { findRefsOnce } from "../../gitlab/refs.ts";
import { ID_VARIABLE, type Mark, readMark, withoutMark } from "../../schedule/identity.ts";
import { branchRef, shortRef } from "../../schedule/ref.ts";
import {
  type DeclaredParameter,
  type LiveParameter,
  type LiveProject,
  type LiveSchedule,
  PIPELINE_NAME,
  type Project,
  revealText,
} from "../../schedule/schedule.ts";
import { looksSecret } from "../../schedule/secret.ts";
import { quote } from "../../text/words.ts";
import { type Draft, KEEP, literal, settingsMistake } from "../draft.ts";

/** A live schedule, and how a file would declare it. */
export interface Candidate {
  live: LiveSchedule;
  mark: Mark | undefined;
  draft: Draft;
  /** Why no file can. */
  mistake: string | undefined;
}

export interface Secrecy {
  showValues: boolean;
  /** Whether text holds the token in use, which no output may. */
  holdsToken: (text: string) => boolean;
}

function declared(key: string, parameter: LiveParameter, { showValues, holdsToken }: Secrecy): DeclaredParameter {
  const text = revealText(parameter);
  const secret = parameter.type === "file" || looksSecret(key, text) || holdsToken(text);
  return (showValues || key === PIPELINE_NAME) && !secret ? literal(parameter.value.reveal()) : KEEP;
}

function draftOf(live: LiveSchedule, { path, defaultBranch }: Project, secrecy: Secrecy): Draft {
  const declare = (parameters: Iterable<[string, LiveParameter]> = []) =>
    new Map([...parameters].map(([key, parameter]) => [key, declared(key, parameter, secrecy)]));
  return {
    project: path,
    description: withoutMark(live.description),
    cron: live.cron,
    timezone: live.timezone,
    ref: live.ref === defaultBranch ? undefined : live.ref,
    active: live.active,
    variables: declare(live.variables?.entries().filter(([key]) => key !== ID_VARIABLE)),
    inputs: declare(live.inputs),
  };
}

export function readCandidates(
  gitlab: GitLab,
  { project, schedules }: LiveProject,
  secrecy: Secrecy,
): Promise<Candidate[]> {
  return Promise.all(
    schedules.map(async (live): Promise<Candidate> => {
      const draft = draftOf(live, project, secrecy);
      const mistake = secrecy.holdsToken(live.description)
        ? "Its description holds the token. Remove it, and rotate the token."
        : settingsMistake(draft);
      const candidate = { live, mark: readMark(live), draft, mistake };
      const { ref } = draft;
      if (mistake || ref === undefined) return candidate;

      // `apply` refuses a whole project over one ref that is gone, or that names both a branch and a tag.
      const found = await findRefsOnce(gitlab, project, ref);
      if (found?.length === 0)
        return { ...candidate, mistake: `Its ref ${quote(shortRef(ref))} does not exist. Choose another.` };
      return found && found.length > 1 ? { ...candidate, draft: { ...draft, ref: branchRef(ref) } } : candidate;
    }),
  );
}
