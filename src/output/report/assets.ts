import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { behaviours } from "./browser/index.js";
import { Html } from "./html.ts";
import { BASE } from "./styles/base.ts";
import { GRID } from "./styles/grid.ts";
import { DETAILS, LISTS } from "./styles/sections.ts";

/** Read from the installed package, since it is the page that runs it and not this process. */
const fromUplot = (file: string): string => readFileSync(new URL(import.meta.resolve(`uplot/dist/${file}`)), "utf8");

const allow = (source: string): string => `'sha256-${hash("sha256", source, "base64")}'`;

/** The page's one style sheet and one script, and a policy that lets nothing else load or run. */
export function assets(): { style: Html; script: Html; policy: string } {
  const style = [fromUplot("uPlot.min.css"), BASE, LISTS, GRID, DETAILS].join("");
  const script = [fromUplot("uPlot.iife.min.js"), ...behaviours.map((start) => `(${start.toString()})();`)].join("\n");
  return {
    style: new Html(`<style>${style}</style>`),
    script: new Html(`<script>${script}</script>`),
    policy: `default-src 'none'; style-src ${allow(style)}; script-src ${allow(script)}; img-src data:; base-uri 'none'; form-action 'none'`,
  };
}
