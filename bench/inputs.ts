import { stringify } from "yaml";

export const range = (count) => Array.from({ length: count }, (_, index) => index);

const ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata"];

/** Daily schedules with three variables each, no two alike. */
export const schedules = (count) =>
  range(count).map((index) => ({
    name: `job_${index}`,
    cron: `${(index * 7) % 60} ${4 + ((index * 5 + Math.floor(index / 60)) % 19)} * * *`,
    timezone: ZONES[index % ZONES.length],
    variables: { PIPELINE_NAME: `job_${index}`, TABLE: `table_${index}`, SHARDS: String(1 + (index % 8)) },
  }));

export const schedulesFile = (count, top = {}) =>
  stringify({ ...top, schedules: Object.fromEntries(schedules(count).map(({ name, ...rest }) => [name, rest])) });

/** Jobs dealt out among the schedules, each needing the one before it in its pipeline. */
export function ciFile(jobs, pipelines) {
  const entries = range(jobs).map((index) => [
    `step_${index}`,
    {
      extends: ".step",
      rules: [{ if: `$CI_PIPELINE_SOURCE == "schedule" && $PIPELINE_NAME == "job_${index % pipelines}"` }],
      needs: index < pipelines ? [] : [`step_${index - pipelines}`],
    },
  ]);
  return stringify({ ".step": { script: ["./run.sh"] }, ...Object.fromEntries(entries) });
}

export const crontab = (count) =>
  schedules(count)
    .map(({ name, cron }) => `${cron} /opt/etl/${name}.sh --full\n`)
    .join("");

export const aliasBomb = () =>
  [
    "x-0: &a0 [x, x, x, x, x, x, x, x, x]",
    ...range(20).map((level) => `x-${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(9)}]`),
    "schedules: {}",
  ].join("\n");
