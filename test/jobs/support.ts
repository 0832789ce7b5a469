import { parseConfigs } from "../../src/config/load.ts";
import { checkSchedules } from "../../src/jobs/check.ts";
import { loadCheckoutConfig } from "../../src/jobs/load.ts";
import { declaredPipeline } from "../../src/jobs/pipeline.ts";
import { selectJobs } from "../../src/jobs/select.ts";
import { workspace } from "../support/cli.ts";

/** `files` is the text of `.gitlab-ci.yml`, or a map of paths. The checkout exists while `use` runs. */
export function withConfig(files, use) {
  using checkout = workspace(typeof files === "string" ? { ".gitlab-ci.yml": files } : files);
  return use(loadCheckoutConfig(checkout.path, ".gitlab-ci.yml"));
}

/** `schedules` maps names to the keys of a schedule other than `cron`. */
export function declare(schedules, { marker, ...known } = {}) {
  const entries = Object.entries(schedules).map(([name, keys]) => [name, { cron: "0 2 * * *", ...keys }]);
  const [file] = parseConfigs(JSON.stringify({ marker, schedules: Object.fromEntries(entries) }), "schedules.yml");
  const scheduleVariables = new Set(file.schedules.flatMap(({ variables }) => [...variables.keys()]));
  return { schedules: file.schedules, checkout: { file, scheduleVariables, ...known } };
}

/** The selection of a schedule named `etl`. */
export function select(files, schedule = {}, options = {}) {
  const { schedules, checkout } = declare({ etl: schedule }, options);
  return withConfig(files, (config) => selectJobs(config, declaredPipeline(schedules[0], checkout)));
}

export const verdicts = ({ jobs }) => Object.fromEntries(jobs.map(({ name, verdict }) => [name, verdict]));

export function check(files, declared = { etl: {} }, options = {}) {
  const { schedules, checkout } = declare(declared, options);
  return withConfig(files, (config) => checkSchedules(config, schedules, checkout));
}

export const codes = ({ findings }) => findings.map(({ code }) => code);
