import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { parseConfigs } from "../src/config/load.ts";

const ROOT = join(import.meta.dirname, "..");
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const PAGES = globSync(["*.md", "docs/*.md"], { cwd: ROOT });

const files = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```yaml\n([^]*?)^```/gm)].flatMap(([, text]) =>
    /^schedules:/m.test(text) ? [[page, text]] : [],
  ),
);

test.each(files)("a schedules file in %s is valid", (page, text) => {
  expect(parseConfigs(text, page)[0].schedules).not.toHaveLength(0);
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const broken = [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
