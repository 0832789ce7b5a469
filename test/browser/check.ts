import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { applied, DAILY, HOSTILE, runFiveDays } from "../report/support.ts";
import { launchChromium } from "./chromium.ts";

/* Opens a report in Chromium. It needs `npm run build` first, and is no part of `npm test`. */

const text = JSON.stringify(HOSTILE);
const file = `
defaults: { cron: "${DAILY}" }
schedules:
  nightly_etl: { description: ${text} }
  export_eu: {}
  export_us: {}
`;
await using world = await applied(file, { seed: { ci: `${text}:\n  script: x\n` } });
runFiveDays(world.gitlab, ["success", "failed", "dropped"]);
world.project.schedule("export_us").active = false;
const made = await world.directory.run("report --output report.html");
assert.equal(made.code, 0, made.output);
const address = pathToFileURL(join(world.directory.path, "report.html")).href;

await using browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, colorScheme: "light" });
page.setDefaultTimeout(10_000);
const [requests, errors] = [[], []];
page.on("request", (request) => requests.push(request.url()));
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
page.on("pageerror", (error) => errors.push(error.message));
await page.goto(address);

const names = (section) =>
  page.locator(`${section} [data-name]:visible`).evaluateAll((items) => items.map((item) => item.dataset.name));
const focused = () => page.evaluate(() => document.activeElement.title);
const background = () => page.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor.match(/\d+/g));
async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const checks = {
  async "draws its charts"() {
    for (const chart of await page.locator(".chart").all()) {
      await chart.scrollIntoViewIfNeeded();
      await chart.locator("canvas").waitFor();
    }
    assert.equal(await page.locator("canvas").count(), 7);
  },

  async "keeps hostile text inert"() {
    assert.equal(await page.evaluate(() => window.hacked), undefined);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.getByText(HOSTILE, { exact: true }).count(), 4, "one description and three jobs");
  },

  async filters() {
    await press("/");
    await page.keyboard.type("EXPORT");
    for (const section of ["#grid", "#details"]) assert.deepEqual(await names(section), ["export_eu", "export_us"]);
    assert.equal(await page.locator("#shown").textContent(), "2 of 3");
    await press("Tab", "Space");
    assert.deepEqual(await names("#grid"), ["export_us"]);
    await press("Tab");
    assert.match(await focused(), /^export_us/, "the grid's tab stop moves to a row that shows");
    await press("Shift+Tab", "Space");
    await page.fill("#filter", "");
    assert.equal((await names("#grid")).length, 3);
  },

  async "works by keyboard"() {
    await press("Tab", "Tab", "Control+Home");
    assert.match(await focused(), /^nightly_etl/);
    await press("ArrowDown", "End", "ArrowLeft");
    assert.match(await focused(), /succeeded in 1m 0s, pipeline #\d+$/);
    assert.equal(await page.locator("#readout").textContent(), await focused());
    await press("Tab");
    assert.equal(await page.locator("#grid :focus").count(), 0, "the grid is one tab stop");
    await press("Tab", "Enter");
    await page.locator("#schedule-2").waitFor({ state: "hidden" });
    await press("Shift+Tab", "Shift+Tab", "Home", "Enter");
    await page.locator("#schedule-2").waitFor();
  },

  async "follows the colour scheme"() {
    assert.ok((await background()).every((channel) => channel > 200));
    await page.emulateMedia({ colorScheme: "dark" });
    assert.ok((await background()).every((channel) => channel < 50));
  },

  async "fits a narrow screen"() {
    await page.setViewportSize({ width: 380, height: 800 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
    await page.waitForFunction(() => document.querySelector("#load canvas").clientWidth < 380);
  },

  async "loads nothing and logs no error"() {
    assert.deepEqual({ requests, errors }, { requests: [address], errors: [] });
  },

  async "is forbidden the network"() {
    world.gitlab.clearLog();
    await page.evaluate((url) => fetch(url, { mode: "no-cors" }).catch(() => undefined), world.gitlab.url);
    assert.deepEqual(world.gitlab.requests, []);
    assert.match(errors.join("\n"), /Content Security Policy/);
  },
};

for (const [name, check] of Object.entries(checks)) {
  await check();
  console.log(`✓ The report ${name}`);
}
