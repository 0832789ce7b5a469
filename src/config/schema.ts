import * as z from "zod/mini";

/*
 * The file as written. Each `error` finishes the sentence "KEY must be …", except that a section's error for an
 * unknown key lists the keys that it does know.
 */

const documented = <T extends z.ZodMiniType>(schema: T, description: string) =>
  z.optional(schema).check(z.describe(description));

function section<Shape extends z.core.$ZodLooseShape>(shape: Shape, expected = "a map of keys and values") {
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? Object.keys(shape).join(", ") : expected),
  });
}

const mapOf = <T extends z.ZodMiniType>(value: T, expected: string) => z.record(z.string(), value, { error: expected });

const scalars = [z.string(), z.number(), z.boolean()] as const;
const text = z.union(scalars, { error: "text. Put quotes around it" });
const texts = z.union([...scalars, z.array(text)], { error: "a name or a list of names" });

const env = documented(text, "Take the value from this environment variable. It is never printed.");
const keep = documented(
  z.literal(true, { error: "true" }),
  "The value is set in GitLab, and never changed or printed.",
);

const variable = z.union(
  [
    ...scalars,
    z.null(),
    section({
      value: documented(text, "The value, exactly as typed."),
      type: documented(z.enum(["env_var", "file"], { error: "env_var or file" }), "How the job receives it."),
      env,
      keep,
    }),
  ],
  { error: "text, or a map with value, env or keep. Put quotes around text that starts with [ or {" },
);

const input = z.union([...scalars, z.null(), z.array(z.unknown()), section({ env, keep })], {
  error: "text, a number, a boolean or a list",
});

const scheduleKeys = {
  description: documented(text, "Shown in GitLab, and unique in a project. Default: the name."),
  cron: documented(text, 'Five fields, in quotes: "30 4 * * mon-fri". H picks a stable minute, hour or weekday.'),
  timezone: documented(text, "An IANA or Rails time zone. Default: UTC."),
  ref: documented(text, "The branch or tag to run on. Default: the project's default branch."),
  active: documented(
    z.union([z.boolean(), z.literal("keep"), z.string()], { error: "true, false or keep" }),
    "true, false, or keep: created active, then paused and resumed in GitLab only.",
  ),
  renamed_from: documented(texts, "Former names, so that the schedule keeps its id and its run history."),
  variables: documented(
    z.nullable(mapOf(variable, "a map such as `KEY: value`")),
    "Pipeline variables. PIPELINE_NAME defaults to the name; null drops one.",
  ),
  inputs: documented(
    z.nullable(mapOf(input, "a map such as `name: value`")),
    "Values for spec:inputs. Needs GitLab 17.11.",
  ),
  date_input: documented(text, "The input that backfill sets to the tick."),
  extends: documented(texts, "Templates to start from. Later ones win."),
  params: documented(z.nullable(mapOf(z.nullable(text), "a map such as `name: value`")), "Values for ${{ name }}."),
  matrix: documented(
    mapOf(z.array(text, { error: "a list such as [eu, us]" }), "a map of lists such as `region: [eu, us]`"),
    "One schedule for each combination.",
  ),
  projects: documented(texts, "Patterns that pick from the file's projects. Default: all of them."),
  environments: documented(texts, "The environments that have this schedule. Default: all of them."),
};

const schedule = z
  .nullable(section(scheduleKeys, 'a map such as `cron: "0 2 * * *"`'))
  .register(z.globalRegistry, { id: "schedule" });
const schedules = mapOf(schedule, "a map from each name to its settings, not a list. For none, write `schedules: {}`");

const targetKeys = {
  project: documented(text, "The project's path. Default: GITLAB_PROJECT, CI_PROJECT_PATH or the Git remote."),
  projects: documented(texts, "Project paths. group/* is a group's projects; group/** includes its subgroups."),
  defaults: documented(schedule, "Settings for every schedule."),
};

const environment = section({
  ...targetKeys,
  schedules: documented(z.nullable(schedules), "Overrides, by expanded name or by the key as written."),
});

export const fileSchema = section({
  ...targetKeys,
  scope: documented(text, "Lets several files share a project without pruning each other. Required with projects."),
  run_as: documented(text, "The user who must own the schedules."),
  marker: documented(
    z.enum(["variable", "description"], { error: "variable or description" }),
    "Where a schedule carries its id. Use description if the project forbids pipeline variables.",
  ),
  templates: documented(z.nullable(mapOf(schedule, "a map from each name to its settings")), "Settings to extend."),
  schedules: documented(schedules, "The schedules, by name."),
  environments: documented(
    z.nullable(mapOf(z.nullable(environment), "a map such as `production: {}`")),
    "Variants of the file, chosen with --env.",
  ),
});

export type WrittenFile = z.infer<typeof fileSchema>;
export type WrittenSchedule = NonNullable<z.infer<typeof schedule>>;
export type WrittenParameter = z.infer<typeof variable> | z.infer<typeof input>;

/** Top-level keys that are free for YAML anchors. */
export const FREE_KEY = /^(\.|x-)/;

export const listOf = (value: z.infer<typeof texts>): string[] => [value].flat().map(String);
