import { GraphQLError } from "graphql";
import { isoTime } from "../model/records.ts";

export const globalId = (model, id) => `gid://gitlab/${model}/${id}`;

export function readGlobalId(model, text) {
  const id = new RegExp(`^${globalId(model, "(\\d+)")}$`).exec(text)?.[1];
  if (!id) throw new GraphQLError(`${text} is not a valid ID for ${model}.`);
  return Number(id);
}

/** Whole seconds, where REST gives milliseconds. */
export const graphqlTime = (time) => isoTime(time)?.replace(/\.\d+Z$/, "Z") ?? null;

export function readTime(text) {
  if (text == null) return undefined;
  if (Number.isNaN(Date.parse(text))) throw new GraphQLError(`Could not coerce value "${text}" to Time`);
  return Date.parse(text);
}
