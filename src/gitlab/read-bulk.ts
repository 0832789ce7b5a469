import * as z from "zod/mini";
import { hasDescriptionMark } from "../schedule/identity.ts";
import { tagRef } from "../schedule/ref.ts";
import type { LiveProject, LiveSchedule, User } from "../schedule/schedule.ts";
import { seesAllThroughGraphql } from "./account.ts";
import { type GitLab, globalId } from "./client.ts";
import { liveInputs, liveParameters, wholeSeconds, wireInput } from "./live.ts";

/** GitLab takes 50 paths, but runs SQL for each schedule and stops a query after 30 seconds. */
export const PROJECTS_PER_REQUEST = 25;

const QUERY = `query Schedules($paths: [String!], $after: String) {
  currentUser { id username }
  projects(fullPaths: $paths, first: ${PROJECTS_PER_REQUEST}) {
    nodes {
      id fullPath archived jobsEnabled
      repository { rootRef }
      pipelineSchedules(first: 100, after: $after) {
        count
        pageInfo { hasNextPage endCursor }
        nodes {
          id description cron cronTimezone ref forTag active nextRunAt createdAt updatedAt
          owner { id username active }
          userPermissions { adminPipelineSchedule }
          variables { pageInfo { hasNextPage } nodes { key value variableType } }
          inputs { nodes { name value } }
        }
      }
    }
  }
}`;

const wireSchedule = z.object({
  id: globalId,
  description: z.string(),
  cron: z.string(),
  cronTimezone: z.string(),
  ref: z.string(),
  forTag: z.boolean(),
  active: z.boolean(),
  nextRunAt: z.nullable(wholeSeconds),
  createdAt: wholeSeconds,
  updatedAt: wholeSeconds,
  owner: z.nullable(z.object({ id: globalId, username: z.string(), active: z.boolean() })),
  userPermissions: z.object({ adminPipelineSchedule: z.boolean() }),
  variables: z.nullable(
    z.object({
      pageInfo: z.object({ hasNextPage: z.literal(false) }),
      nodes: z.array(z.object({ key: z.string(), value: z.string(), variableType: z.string() })),
    }),
  ),
  inputs: z.nullable(z.object({ nodes: z.array(wireInput) })),
});

/** GraphQL answers a denied read with null and no error, so a project with any unexpected null fails this shape. */
const wireProject = z.object({
  id: globalId,
  fullPath: z.string(),
  archived: z.boolean(),
  // With CI/CD off the list is empty, where REST refuses.
  jobsEnabled: z.nullish(z.literal(true)),
  repository: z.object({ rootRef: z.string() }),
  pipelineSchedules: z.object({
    count: z.number(),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.nullable(z.string()) }),
    nodes: z.array(wireSchedule),
  }),
});

const answer = z.object({
  currentUser: z.object({ id: globalId, username: z.string() }),
  projects: z.object({ nodes: z.array(z.catch(z.optional(wireProject), undefined)) }),
});

type WireSchedule = z.infer<typeof wireSchedule>;

function toLive({ variables, inputs, owner, ...wire }: WireSchedule): LiveSchedule {
  return {
    id: wire.id,
    description: wire.description,
    cron: wire.cron,
    timezone: wire.cronTimezone,
    ref: wire.forTag ? tagRef(wire.ref) : wire.ref,
    active: wire.active,
    owner: owner ?? undefined,
    nextRunAt: wire.nextRunAt ?? undefined,
    createdAt: wire.createdAt,
    updatedAt: wire.updatedAt,
    variables: variables
      ? liveParameters(variables.nodes.map(({ key, value, variableType }) => ({ key, value, type: variableType })))
      : undefined,
    inputs: inputs ? liveInputs(inputs.nodes) : undefined,
  };
}

const wronglyHidden = ({ userPermissions, variables, inputs }: WireSchedule): boolean =>
  userPermissions.adminPipelineSchedule && !(variables && inputs);

/** The project with all its pages of schedules, if they add up. */
async function complete(gitlab: GitLab, wire: z.infer<typeof wireProject>): Promise<LiveProject | undefined> {
  const { count, nodes } = wire.pipelineSchedules;
  for (let page = wire.pipelineSchedules; page.pageInfo.hasNextPage; nodes.push(...page.nodes)) {
    const more = await gitlab.graphql(answer, QUERY, { paths: [wire.fullPath], after: page.pageInfo.endCursor });
    const next = more?.projects.nodes[0]?.pipelineSchedules;
    if (!next?.nodes.length || next.count !== count || nodes.length >= count) return undefined;
    page = next;
  }
  if (nodes.length !== count || new Set(nodes.map(({ id }) => id)).size !== count || nodes.some(wronglyHidden))
    return undefined;
  return {
    project: { id: wire.id, path: wire.fullPath, defaultBranch: wire.repository.rootRef, archived: wire.archived },
    schedules: nodes.map(toLive).sort((a, b) => a.id - b.id),
  };
}

/** An answer with no variable in it may be a fine-grained token's. It is believed only where none is expected. */
async function believable(gitlab: GitLab, projects: readonly LiveProject[]): Promise<LiveProject[]> {
  if (projects.some(({ schedules }) => schedules.some(({ variables }) => variables?.size))) return [...projects];
  const plain = projects.filter(({ schedules }) => schedules.every(({ variables }) => !variables));
  const marked = projects.filter(({ schedules }) =>
    schedules.some(({ description, variables }) => variables && hasDescriptionMark(description)),
  );
  return marked.length > 0 && (await seesAllThroughGraphql(gitlab)) ? [...plain, ...marked] : plain;
}

/** Those of the projects that GraphQL gave in full. `paths` must not be empty: that would list every project. */
export async function readInBulk(
  gitlab: GitLab,
  paths: readonly string[],
): Promise<{ caller?: User; projects: LiveProject[] }> {
  const first = await gitlab.graphql(answer, QUERY, { paths });
  if (!first) return { projects: [] };
  const read = await Promise.all(first.projects.nodes.flatMap((wire) => (wire ? complete(gitlab, wire) : [])));
  return {
    caller: first.currentUser,
    projects: await believable(
      gitlab,
      read.filter((project) => project !== undefined),
    ),
  };
}
