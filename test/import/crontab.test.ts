import { execFileSync } from "node:child_process";
import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { parseCron } from "../../src/cron/cron.ts";
import { matchesDate } from "../../src/cron/ticks.ts";
import { UserError } from "../../src/errors.ts";
import { refusalOf } from "../../src/import/draft.ts";
import { decodeText } from "../../src/text/file.ts";
import { crontab } from "./support.ts";

describe("times", () => {
  test.each([
    ["30 4 * * MON-FRI", "30 4 * * mon-fri", ""],
    ["@weekly", "0 0 * * 0", ""],
    ["-05 02 * * 01", "5 2 * * 1", ""],
    ["0 9 * * Monday", "0 9 * * mon", ""],
    ["0 9 1,15 * 5", "0 9 1,15 * 5", ""],
    ["0 9 */2 * 1", "0 9 */2 * 1&", "requires both day fields"],
    ["0 9 1-7 * */2", "0 9 1-7 * */2&", "requires both day fields"],
    ["0 9 13 * */1", "0 9 13 * *", ""],
    ["0 9 * * *,1", "0 9 * * *", ""],
    ["0 9 1-31 * 1", "0 9 * * *", "every day"],
    ["0 9 30 2 1", "0 9 * 2 1", "only the weekday counts"],
    ["0 9 31 2,3 1", "0 9 31 2,3 1", "skips months without that day (2)"],
    ["5/20 9 * * 1/2", "5-59/20 9 * * 1,3,5", "Versions of cron disagree"],
    ["0 22-1 * * fri-mon/2", "0 22,23,0,1 * * 5,0", "wrapped"],
    ["*/120 * * * *", "0 * * * *", "within its own field"],
    ["~ 1~5 * * *", "H(0-59) H(1-5) * * *", "at random"],
  ])("%s is %s", (times, cron, note) => {
    const { file, said } = crontab(`${times} run`);
    expect(file.schedules.run.cron).toBe(cron);
    expect(said.includes("crontab:1:")).toBe(note !== "");
    expect(said).toContain(note);
  });

  test("GitLab picks the days that cron does", () => {
    const days = { "*": () => true, "*/2": (n) => n % 2, "1-31": () => true, "1-7": (n) => n < 8, 13: (n) => n === 13 };
    const weekdays = { "*": () => true, "*/3": (n) => n % 3 === 0, "0-7": () => true, "6-7": (n) => n % 6 === 0 };
    const dates = Array.from({ length: 62 }, (_, n) => Temporal.PlainDate.from("2025-07-01").add({ days: n }));
    for (const [day, onDay] of Object.entries(days)) {
      for (const [weekday, onWeekday] of Object.entries(weekdays)) {
        const cron = parseCron(crontab(`0 0 ${day} * ${weekday} run`).file.schedules.run.cron, "UTC");
        const both = day.startsWith("*") || weekday.startsWith("*");
        const byCron = dates.filter((date) =>
          [onDay(date.day), onWeekday(date.dayOfWeek % 7)][both ? "every" : "some"](Boolean),
        );
        expect(dates.filter((date) => matchesDate(cron, date)).map(String)).toEqual(byCron.map(String));
      }
    }
  });

  test("a clock change is pointed out for a fixed time only", () => {
    const { said } = crontab("30 2 * * * a\n30 * * * * b", { timezone: "Europe/Berlin" });
    expect(said).toContain(
      "crontab:1: cron runs this once when the clocks change, but GitLab skips 02:30 on 2025-03-30",
    );
    expect(said).not.toMatch(/crontab:2|Assumed UTC/);
  });
});

describe("variables", () => {
  test("apply only to the lines after them", () => {
    const { file, said } = crontab("@daily a\nCRON_TZ=Asia/Tokyo\nV = 1.10\n@daily b\nV=' $HOME '\n@daily c");
    expect(file).toEqual({
      defaults: { timezone: "Asia/Tokyo", active: false },
      schedules: {
        a: { cron: "0 0 * * *", timezone: "UTC" },
        b: { cron: "0 0 * * *", variables: { V: "1.10" } },
        c: { cron: "0 0 * * *", variables: { V: " $$HOME " } },
      },
    });
    expect(said).toContain("Assumed UTC for a.");
  });

  test("what cannot carry over is reported, and noted in the file", () => {
    const { file, text, said } = crontab("MAILTO=ops\nPATH=/bin\nHOME=/srv\n@reboot a\n0 0 30 2 * b\n@daily c");
    expect(file.schedules).toEqual({ c: { cron: "0 0 * * *", active: false } });
    for (const part of ["1: left out MAILTO", "2: left out PATH", "3: left out HOME", "@reboot", "5: left out"]) {
      expect(said).toContain(part);
      expect(text).toContain(part);
    }
  });

  test("secrets come from the environment, under names of their own", () => {
    const { file, text, said } = crontab(
      "DB=me/first-one@db\nDB_PASSWORD=first-one\nGITLAB_TOKEN=third-one\n@daily a\nDB_PASSWORD=second-one\n@daily b",
    );
    expect(file.defaults.variables).toEqual({ DB: { env: "DB" }, GITLAB_TOKEN: { env: "CRON_GITLAB_TOKEN" } });
    expect(file.schedules.a.variables).toEqual({ DB_PASSWORD: { env: "DB_PASSWORD" } });
    expect(file.schedules.b.variables).toEqual({ DB_PASSWORD: { env: "DB_PASSWORD_2" } });
    expect(text + said).not.toMatch(/(first|second|third)-one/);
  });
});

describe("jobs", () => {
  test("select on the name, in scheduled pipelines only", () => {
    const { jobs, said } = crontab("@daily root nice -n 5 /opt/cache.sh -v\n@daily app cd /srv && python3 cache.py", {
      system: true,
    });
    expect(Object.keys(jobs)).toEqual(["cron_cache", "cron_cache_2"]);
    expect(jobs.cron_cache).toEqual({
      rules: [{ if: '$CI_PIPELINE_SOURCE == "schedule" && $PIPELINE_NAME == "cache"' }],
      script: ["nice -n 5 /opt/cache.sh -v"],
    });
    expect(said).toContain("cron runs these as root, app.");
  });

  test.each([
    [String.raw`echo 100\% "a: b" '#c' # d`, "100% a: b #c\n"],
    [String.raw`false; printf '\%s\n' "it's" '$X'`, "it's\n$X\n"],
    ["false | echo {a}\t[b]", "{a} [b]\n"],
    [String.raw`cat%Joe's $X,%%5\% \n%`, "Joe's $X,\n\n5% \\n\n"],
    [String.raw`echo a\\%b`, "a\\\n"],
  ])("%s does under a runner what it does under cron", (command, printed) => {
    const [{ script }] = Object.values(crontab(`@daily ${command}`).jobs);
    expect(execFileSync("bash", ["-eo", "pipefail", "-c", script[0]], { encoding: "utf8" })).toBe(printed);
  });

  test("run in the crontab's SHELL", () => {
    expect(crontab("SHELL=/bin/bash\n@daily a").jobs.cron_a.script).toEqual(["/bin/bash -c a"]);
  });

  test.each([
    "mysqldump -u root -phunter2 db",
    "curl -u me:hunter2 example.com",
    "curl https://me:hunter2@example.com",
    "PGPASS='my hunter2' psql",
    "sync --password hunter2",
  ])("the credential in %s is pointed out, and not repeated", (command) => {
    const { text, said, jobs } = crontab(`@daily ${command}`);
    expect(said).toContain("crontab:1: The command seems to hold a credential");
    expect(text + said + Object.keys(jobs).join()).not.toContain("hunter2");
  });
});

describe("untidy input", () => {
  const clean = "# Größe\nCITY=Köln\n30 4 * * 1 /opt/größe.sh a\n";

  test.each([
    ["CRLF and a byte order mark", Buffer.from(`\uFEFF${clean.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    [
      "tabs, indents and no last line break",
      Buffer.from("  # Größe\n\tCITY = Köln \n 30\t4  * *\t1\t/opt/größe.sh a "),
    ],
  ])("%s gives the clean result", (_, bytes) => {
    expect(crontab(decodeText("crontab", bytes))).toEqual(crontab(clean));
  });

  test.each([
    ["0\u00A02 * * * run", "no-break space"],
    ["CRON_TZ=Europe/berlin", 'Write "Europe/Berlin"'],
    ["A=“hunter2”", "curly quotes"],
    ['A="hunter2" # old', "closing quote"],
    ["export A=hunter2", "no `export`"],
    ["A B=hunter2", "neither a job"],
    ["0 2 * * PASS=hunter2 run", "The weekday is missing"],
    ["0 2 * * *", "no command"],
    ["0 0 2 * * * run", "more than five"],
    ["61 2 * * * run", "Use 0-59"],
    ["@nightly run", "not a macro"],
  ])("%s is refused with its line and cause", (line, cause) => {
    const message = refusalOf(() => crontab(`@daily fine\n${line}\n`));
    expect(message).toMatch(/^crontab:2:1: /);
    expect(message).toContain(cause);
    expect(message).not.toContain("hunter2");
  });

  test("long lines take no time", () => {
    const started = performance.now();
    for (const unit of [" ", "a", "1,", "%", "\\", "'", "a=", " -", "mysql ", "\t#"]) {
      for (const start of ["", "A=", "@daily x"]) refusalOf(() => crontab(`${start}${unit.repeat(30_000)}x`));
    }
    expect(performance.now() - started).toBeLessThan(10_000);
  });

  test("any text gives a valid file or an error that names the line", async () => {
    const number = fc.oneof(fc.nat(7).map(String), fc.constantFrom("12", "24", "31", "60", "007", "mon", "feb", "L"));
    const item = fc.oneof(
      fc.constantFrom("*", "*", "*/2", "*/100", "~"),
      number,
      fc
        .tuple(number, fc.constantFrom("-", "/", "~", ","), number, fc.constantFrom("", "/3"))
        .map((parts) => parts.join("")),
    );
    const piece = fc.constantFrom(..."%\\'\"#=$&|; \t".split(""), "${{", "run", "\u001B", "\u202E", "😀", "__proto__");
    const noise = fc.oneof(fc.string({ unit: piece }), fc.string({ unit: "binary" }));
    const line = fc.oneof(
      fc.tuple(item, item, item, item, item, noise).map((parts) => parts.join(" ")),
      fc
        .tuple(fc.constantFrom("@daily ", "A=", "SHELL=", "CRON_TZ=", "__proto__=", "#", ""), noise)
        .map((parts) => parts.join("")),
    );
    await fc.assert(
      fc.property(line, fc.boolean(), (text, system) => {
        let message = "crontab:1:1: none";
        try {
          crontab(`${text}\n@daily root last`, { system });
        } catch (error) {
          message = error instanceof UserError ? error.message : `crash: ${String(error)}`;
        }
        expect(message).toMatch(/^crontab:\d+:1: \S/);
      }),
      { seed: 7, numRuns: 1000 },
    );
  });
});
