import { authorize, found, Refusal } from "../http/reply.ts";
import { noteEffects } from "../model/note-effects.ts";
import { findById, isoTime } from "../model/records.ts";
import { userEntity } from "./entities.ts";
import { PAGING, paginate } from "./paging.ts";
import { oneOf, required, string } from "./params.ts";

const NOTES = "/projects/:project/merge_requests/:iid/notes";
const MAX_LENGTH = 1_000_000;

function openNotes({ project, access, path }) {
  const mergeRequest = project.mergeRequests.find(({ iid }) => String(iid) === path.iid);
  return found(access.readCode ? mergeRequest : undefined, "Merge Request").notes;
}

function openOwnNote(context) {
  const note = found(findById(openNotes(context), Number(context.path.note)), "Note");
  authorize(note.author === context.user.username && !note.system);
  return note;
}

function content({ gitlab, params: { body } }) {
  const refuse = (text) => new Refusal(400, { message: `400 Bad request - Note {:note=>["${text}"]}` });
  if (!body?.trim()) throw refuse("can't be blank");
  if (body.length > MAX_LENGTH) throw refuse(`is too long (maximum is ${MAX_LENGTH} characters)`);
  return { body: body.trimEnd(), updatedAt: gitlab.now(), ...noteEffects(body) };
}

const noteEntity = ({ gitlab }, note) => ({
  id: note.id,
  body: note.body,
  author: userEntity(gitlab, note.author),
  system: note.system ?? false,
  created_at: isoTime(note.createdAt),
  updated_at: isoTime(note.updatedAt),
});

export const noteRoutes = {
  [`GET ${NOTES}`]: {
    params: { ...PAGING, sort: oneOf(["asc", "desc"]), order_by: oneOf(["created_at", "updated_at"]) },
    handle(context) {
      const { sort, order_by: order } = context.params;
      const notes = openNotes(context).toSorted((a, b) => (order === "updated_at" ? a.updatedAt - b.updatedAt : 0));
      const { body: page, headers } = paginate(context, sort === "asc" ? notes : notes.reverse());
      // Hidden notes are removed after paging, so a short page need not be the last.
      return { headers, body: page.filter(({ hidden }) => !hidden).map((note) => noteEntity(context, note)) };
    },
  },

  [`POST ${NOTES}`]: {
    params: { body: required(string) },
    handle(context) {
      const { gitlab, project, access, user } = context;
      const notes = openNotes(context);
      authorize(access.readCode && !project.archived);
      const note = { id: gitlab.nextId("note"), author: user.username, createdAt: gitlab.now(), ...content(context) };
      notes.push(note);
      return { status: 201, body: noteEntity(context, note) };
    },
  },

  [`PUT ${NOTES}/:note`]: {
    params: { body: string },
    handle: (context) => ({ body: noteEntity(context, Object.assign(openOwnNote(context), content(context))) }),
  },

  [`DELETE ${NOTES}/:note`]: {
    handle(context) {
      const notes = openNotes(context);
      notes.splice(notes.indexOf(openOwnNote(context)), 1);
      return { status: 204 };
    },
  },
};
