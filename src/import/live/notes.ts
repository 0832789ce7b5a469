import { shellWord } from "../../output/escape.ts";
import type { FileIdentity } from "../../schedule/identity.ts";
import { PARAMETER_GROUPS } from "../../schedule/schedule.ts";
import { listSome, plural, quote } from "../../text/words.ts";
import type { Draft, Entry } from "../draft.ts";
import type { Candidate } from "./candidates.ts";
import { label } from "./select.ts";

interface Outcome {
  file: FileIdentity;
  chosen: readonly Candidate[];
  entries: readonly (Entry & Pick<Draft, "markedAs">)[];
  /** Projects in which the token's user may not set variables. */
  forbidding: readonly string[];
  archived: readonly string[];
  showValues: boolean;
}

type Note = (outcome: Outcome) => string[] | string;

const keptValues: Note = ({ entries, showValues }) => {
  const parameters = entries.flatMap((entry) => PARAMETER_GROUPS.flatMap((group) => [...entry[group]]));
  const keys = [...new Set(parameters.flatMap(([key, { source }]) => (source === "keep" ? key : [])))];
  if (keys.length === 0) return [];
  return showValues
    ? `These look secret and stay in GitLab, as { keep: true }: ${keys.join(", ")}.`
    : "Values stay in GitLab, as { keep: true }. Pass --show-values to write those that do not look secret.";
};

const descriptionMarker: Note = ({ file, forbidding }) => {
  if (file.marker !== "description") return [];
  const cause =
    forbidding.length > 0
      ? `This token may not set pipeline variables in ${listSome(forbidding)}`
      : "Some schedules are marked in their descriptions";
  return `${cause}, so the file has \`marker: description\`: every description in GitLab will end in " [schedsync:ID]". Check CI rules that compare $CI_PIPELINE_SCHEDULE_DESCRIPTION.`;
};

const earlierFile: Note = ({ chosen }) => {
  const count = chosen.filter(({ mark }) => mark).length;
  if (count === 0) return [];
  return `A file already manages ${plural(count, "schedule")} of these. Use this one in its place, never beside it: each would delete what only the other declares.`;
};

const renames: Note = ({ entries }) =>
  entries
    .filter(({ name, markedAs = name }) => name !== markedAs)
    .map(
      ({ name, markedAs = "" }) =>
        `${quote(markedAs)} differs between projects, so one form of it is now ${quote(name)}. \`apply\` renames it in place.`,
    );

const unfinished: Note = ({ chosen }) =>
  chosen
    .filter(({ mark }) => mark?.updating)
    .map((candidate) => `An earlier \`apply\` did not finish ${label(candidate)}. Check it before you activate it.`);

const archive: Note = ({ archived }) =>
  archived.map((path) => `${path} is archived. \`apply\` refuses it until it is unarchived.`);

const nextStep: Note = ({ file: { environment }, chosen }) =>
  chosen.length === 0
    ? []
    : `Next, run \`schedsync plan${environment ? ` --env ${shellWord(environment)}` : ""}\`. \`apply\` only marks these schedules, and takes ownership of them to do so: they then run with its token's access.`;

export const liveNotes = (outcome: Outcome): string[] =>
  [keptValues, descriptionMarker, earlierFile, renames, unfinished, archive, nextStep].flatMap((note) => note(outcome));
