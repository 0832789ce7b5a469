import { css } from "../html.ts";

export const BASE = css`
  :root {
    color-scheme: light dark;
    scroll-padding-bottom: 96px;
    --page: light-dark(#f6f7f9, #111418);
    --panel: light-dark(#fff, #1a1e24);
    --line: light-dark(#e2e5ea, #2c323b);
    --text: light-dark(#1c2128, #e3e7ec);
    --muted: light-dark(#5d6673, #99a3b0);
    --wash: light-dark(#eff1f4, #262c34);
    --blue: light-dark(#1d5fc2, #7db1ff);
    --green: light-dark(#1b7040, #6fcf97);
    --red: light-dark(#c32b30, #ff8585);
    --amber: light-dark(#8f5400, #f0b849);
    --purple: light-dark(#7340bf, #c3a0ff);
  }
  * {
    box-sizing: border-box;
  }
  [hidden] {
    display: none !important;
  }
  body {
    max-width: 1320px;
    margin: 0 auto;
    padding: 24px clamp(12px, 3vw, 28px);
    background: var(--page);
    color: var(--text);
    font:
      14px/1.45 system-ui,
      sans-serif;
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
  }
  h1,
  h2,
  h3,
  p,
  ul,
  ol,
  dl,
  dd,
  figure {
    margin: 0;
    padding: 0;
  }
  ul,
  ol {
    list-style: none;
  }
  h1 {
    font-size: 22px;
    letter-spacing: -0.01em;
  }
  h2 {
    font-size: 15px;
  }
  h1,
  h2,
  h3,
  b {
    font-weight: 600;
  }
  a {
    color: var(--blue);
    text-underline-offset: 2px;
  }
  code {
    padding: 1px 5px;
    border-radius: 4px;
    background: var(--wash);
    font:
      12px/1.6 ui-monospace,
      monospace;
  }
  summary {
    cursor: pointer;
  }
  small,
  .hint,
  dt,
  figcaption,
  h3,
  output {
    color: var(--muted);
    font-size: 12px;
  }
  :focus-visible {
    outline: 2px solid var(--blue);
    outline-offset: 1px;
  }
  header,
  .bar,
  search,
  .foot {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 8px 14px;
  }
  header dl {
    display: flex;
    gap: 28px;
  }
  header dd {
    font-size: 20px;
    font-weight: 600;
    line-height: 1.2;
  }
  section,
  footer {
    margin-top: 20px;
  }
  section > .panel,
  .panel + .hint {
    margin-top: 8px;
  }
  .panel {
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--panel);
    overflow: clip;
  }
  .flag {
    display: inline-block;
    width: 15px;
    margin-right: 5px;
    border-radius: 50%;
    background: var(--red);
    color: var(--panel);
    font-size: 11px;
    font-weight: 700;
    line-height: 15px;
    text-align: center;
    vertical-align: 1px;
  }
`;
