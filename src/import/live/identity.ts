import { belongsTo, type FileIdentity, hasLastingMark, type Mark } from "../../schedule/identity.ts";
import { createNamer, isName, slug } from "../names.ts";
import type { Candidate } from "./candidates.ts";

export interface Wish {
  /** The group that is imported, if it is not one project. */
  group: string | undefined;
  environment: string | undefined;
}

const fileOf = ({ scope, environment }: Pick<Mark, "scope" | "environment">): FileIdentity => ({
  scope,
  environment,
  marker: "variable",
});

/** `apply` deletes a file's schedules that it does not declare, so a file takes all that have its marks or none. */
function canDeclareAll(own: readonly Candidate[]): boolean {
  const distinct = (key: (candidate: Candidate) => string | undefined) =>
    new Set(own.map((candidate) => `${candidate.draft.project} ${key(candidate)}`)).size === own.length;
  const named = (mark: Mark | undefined) =>
    [mark?.scope, mark?.name, mark?.environment].every((part) => part === undefined || isName(part));
  return (
    own.every(({ mark, mistake }) => !mistake && named(mark)) &&
    distinct(({ mark }) => mark?.id) &&
    distinct(({ draft }) => draft.description)
  );
}

/**
 * Whose marks the new file takes. It stands in for an earlier file only if that is the project's own, with no scope or
 * environment, or the one that manages every schedule. Otherwise it gets a scope that no mark has, so that neither
 * file's `apply` touches the other's schedules.
 */
export function chooseIdentity(candidates: readonly Candidate[], { group, environment }: Wish): FileIdentity {
  const ownedBy = (file: FileIdentity) => candidates.filter(({ mark }) => belongsTo(file, mark));
  const inView = candidates.filter(({ mark }) => !environment || !mark || mark.environment === environment);
  const first = inView[0]?.mark && fileOf(inView[0].mark);
  const sole = first && inView.every(({ mark }) => belongsTo(first, mark)) ? [first] : [];
  const file = [...sole, fileOf({ scope: undefined, environment })].find(
    (option) => (!group || option.scope) && canDeclareAll(ownedBy(option)),
  );
  if (!file) {
    const freshScope = createNamer(candidates.flatMap(({ mark }) => mark?.scope ?? []));
    return fileOf({ scope: freshScope(slug(group ?? "") || "imported"), environment });
  }
  const inDescription = ownedBy(file).some(({ live }) => hasLastingMark(live.description));
  return inDescription ? { ...file, marker: "description" } : file;
}
