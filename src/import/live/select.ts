import { shellWord } from "../../output/escape.ts";
import { belongsTo, type FileIdentity } from "../../schedule/identity.ts";
import { quote } from "../../text/words.ts";
import type { Candidate } from "./candidates.ts";

const AGAIN = "Edit it under Build > Pipeline schedules, then import again.";

export const label = ({ live, draft }: Candidate): string => `${draft.project} #${live.id} ${quote(draft.description)}`;

/** Splits schedules into those that `apply` will match one to one, and the rest with the reason for each. */
export function selectCandidates(candidates: readonly Candidate[], file: FileIdentity) {
  const key = ({ draft }: Candidate) => `${draft.project} ${draft.description}`;
  const namesakes = Map.groupBy(
    candidates.filter(({ mark }) => !mark || belongsTo(file, mark)),
    key,
  );

  function obstacle(candidate: Candidate): string | undefined {
    const { mark, mistake } = candidate;
    if (mistake) return `${mistake} ${AGAIN}`;
    if (mark) {
      const alone = mark.environment ? ` To import that environment, pass --env ${shellWord(mark.environment)}.` : "";
      const foreign = `Another file manages it, as ${quote(mark.id)}. Change it there.${alone}`;
      return belongsTo(file, mark) ? undefined : foreign;
    }
    const twin = namesakes.get(key(candidate))?.find((other) => other !== candidate);
    return twin && `It has the same description as #${twin.live.id}, and each needs its own. ${AGAIN}`;
  }

  const chosen: Candidate[] = [];
  const leftOut: string[] = [];
  for (const candidate of candidates) {
    const reason = obstacle(candidate);
    if (reason) leftOut.push(`Left out ${label(candidate)}: ${reason}`);
    else chosen.push(candidate);
  }
  return { chosen, leftOut };
}
