import { isPattern, matchesPath, pathMistake } from "../../config/project-paths.ts";
import { FileError, UserError } from "../../errors.ts";
import { listSome, quote } from "../../text/words.ts";
import { childOf, type YamlNode } from "../../yaml/node.ts";
import { parseYaml } from "../../yaml/parse.ts";
import { type Draft, fingerprint, type Imported } from "../draft.ts";
import { projectsOf, shareDrafts } from "../share.ts";
import { EVERYTHING, hasFlag, inheritance, isInheritanceFlag, type Level, pathOf } from "./inherit.ts";
import { Report } from "./report.ts";
import { readSchedule } from "./schedule.ts";

const CLOSING_NOTES = [
  "`apply` adopts the schedules by description. Remove the `schedules` sections from GitLabForm first, or it will undo the marks.",
  "GitLabForm leaves a paused schedule alone unless it sets `active`; `apply` resumes it. To pause in GitLab, write `active: keep`.",
];

function readLevels(root: YamlNode, report: Report): Level[] {
  const others = new Set<string>();
  const levels = [...report.entries(root, "`projects_and_groups`").values()].flatMap(({ key, value }) => {
    const sections = report.entries(value, quote(key.text));
    for (const name of sections.keys()) if (name !== "schedules" && !isInheritanceFlag(name)) others.add(name);
    const path = pathOf(key.text);
    const mistake = path === EVERYTHING ? undefined : pathMistake(path, { patterns: true });
    return mistake ? (report.error(key, mistake) ?? []) : { path, settings: value };
  });
  if (others.size > 0) report.notes.add(`These sections stay with GitLabForm: ${listSome([...others], 20)}.`);
  return levels;
}

/** The projects and groups that GitLabForm is told to pass over. */
function readSkipped(root: YamlNode | undefined, report: Report): string[] {
  return ["skip_projects", "skip_groups"].flatMap((key) => {
    const list = childOf(root, key);
    return (list?.kind === "list" ? list.items : [list]).flatMap((item) => {
      const text = report.text(item, `Each item of \`${key}\``);
      if (!item || !text) return [];
      report.leaveOut(item, `${quote(text)}, which GitLabForm skips.`);
      return pathOf(key === "skip_groups" && !isPattern(text) ? `${text}/*` : text);
    });
  });
}

function readSection(section: YamlNode | undefined, path: string, report: Report): Draft[] {
  if (section && hasFlag(section, "skip", true))
    return report.leaveOut(section, `the schedules of ${path}: they have \`skip: true\`.`) ?? [];
  return [...report.entries(section, "`schedules`")].flatMap(([name, entry]) => {
    if (name === "enforce" && hasFlag(section, name, true))
      report.leaveOut(entry.key, "`enforce`: schedsync deletes only schedules that it has marked.");
    if (name === "enforce" || name === "skip" || isInheritanceFlag(name)) return [];
    const settings = readSchedule(entry, report);
    return settings ? { ...settings, project: path === EVERYTHING ? undefined : path } : [];
  });
}

/** A pattern cannot leave a project out, so a group's schedule carries over only if nothing inside the group differs. */
function exceptionsTo(draft: Draft, prints: ReadonlyMap<string, ReadonlySet<string>>): string[] {
  const { project = "" } = draft;
  if (!isPattern(project)) return [];
  const print = fingerprint(draft);
  return [...prints].flatMap(([path, own]) => (matchesPath(project, path) && !own.has(print) ? path : []));
}

/** With `project`, the schedules that GitLabForm gives that one project. */
export function importGitLabForm(text: string, file: string, project: string | undefined): Imported {
  const [root] = parseYaml(text, file, { dialect: "gitlab" }).documents;
  const tree = childOf(root, "projects_and_groups");
  if (!tree)
    throw new UserError(`${file} has no \`projects_and_groups\` key. Give the config.yml of GitLabForm 2 or later.`);
  const report = new Report();
  const levels = readLevels(tree, report);
  const skipped = readSkipped(root, report);
  const sectionFor = inheritance(levels);

  const named = levels.map(({ path }) => path).filter((path) => path !== EVERYTHING);
  const paths = project ? [project] : named.length > 0 ? [...named, ...skipped] : [EVERYTHING];
  const byPath = new Map(
    paths.map((path) => [
      path,
      skipped.some((pattern) => matchesPath(pattern, path)) ? [] : readSection(sectionFor(path), path, report),
    ]),
  );
  const common = project ? undefined : sectionFor(EVERYTHING);
  if (common) report.note(common, 'The schedules under "*" go only to the projects that the new file names.');
  if (report.errors.length > 0) throw new FileError(report.errors);

  const prints = new Map(byPath.entries().map(([path, own]) => [path, new Set(own.map(fingerprint))]));
  const all = [...byPath.values()].flat();
  const drafts: Draft[] = [];
  const partial: Draft[] = [];
  for (const draft of all) {
    const exceptions = exceptionsTo(draft, prints);
    if (exceptions.length === 0) {
      drafts.push(draft);
      continue;
    }
    partial.push(draft);
    report.leftOut.add(
      `Left out ${quote(draft.description)} for ${draft.project}: it differs in ${listSome(exceptions)}, and a pattern cannot leave projects out. It is under \`templates\`: extend it for the other projects, or use \`import --group\`.`,
    );
  }
  if (all.length === 0)
    throw new UserError([...report.leftOut, `${file} has no schedules${project ? ` for ${project}` : ""}.`].join("\n"));

  const projects = projectsOf(all);
  const several = projects.length > 1 || projects.some(isPattern);
  return {
    target: several ? projects : projects[0],
    scope: several ? "gitlabform" : undefined,
    schedules: shareDrafts(drafts, projects),
    templates: shareDrafts(partial.map((draft) => ({ ...draft, project: undefined }))),
    leftOut: [...report.leftOut],
    notes: [...report.notes, ...CLOSING_NOTES],
  };
}
