import { isPattern, matchesPath } from "../config/project-paths.ts";
import { type Draft, type Entry, fingerprint } from "./draft.ts";
import { createNamer, slug, suggestName } from "./names.ts";

/** The drafts' projects, without those that a pattern among them covers. */
export function projectsOf(drafts: readonly Draft[]): string[] {
  const all = [...new Set(drafts.flatMap(({ project }) => project ?? []))];
  const patterns = all.filter(isPattern);
  return all.filter((path) => !patterns.some((pattern) => pattern !== path && matchesPath(pattern, path)));
}

/** One entry for each set of identical drafts, under a name that no other entry has. `everywhere` is the file's projects. */
export function shareDrafts(
  drafts: readonly Draft[],
  everywhere = projectsOf(drafts),
): (Entry & Pick<Draft, "markedAs">)[] {
  const unclaimed = new Set(drafts.flatMap(({ markedAs }) => markedAs ?? []));
  const name = createNamer(unclaimed);
  const sets = Map.groupBy(drafts, (draft) => `${draft.markedAs ?? ""} ${fingerprint(draft)}`);

  return [...sets.values()].flatMap((alike) =>
    alike.slice(0, 1).map((draft) => {
      const projects = projectsOf(alike);
      const wanted = draft.markedAs ?? suggestName(draft);
      const suffix = slug(
        everywhere.length > 1
          ? (draft.project
              ?.replace(/\/\*+$/, "")
              .split("/")
              .at(-1) ?? "")
          : "",
      );
      const fallback = suffix ? `${wanted}_${suffix}` : slug(draft.description) || wanted;
      const inAll = projects.length === everywhere.length && everywhere.every((path) => projects.includes(path));
      return {
        ...draft,
        name: draft.markedAs && unclaimed.delete(draft.markedAs) ? wanted : name(wanted, fallback),
        projects: inAll ? undefined : projects,
      };
    }),
  );
}
