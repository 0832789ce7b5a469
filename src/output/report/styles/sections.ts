import { css } from "../html.ts";

export const LISTS = css`
  #problems,
  #load .panel {
    padding: 12px 16px;
  }
  .well {
    --tone: var(--green);
  }
  .unwell {
    --tone: var(--red);
  }
  #problems {
    border-left: 3px solid var(--tone);
  }
  #problems h2 {
    color: var(--tone);
  }
  #problems summary,
  #load h3 {
    margin-top: 8px;
    color: var(--muted);
  }
  :is(#problems, #load) li {
    display: grid;
    grid-template-columns: 220px minmax(0, 1fr);
    gap: 0 12px;
    margin-top: 6px;
  }
  :is(#problems, #load) b small {
    display: block;
    font-weight: 400;
  }
  @media (width < 700px) {
    :is(#problems, #load) li {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;

export const DETAILS = css`
  #details details + details {
    border-top: 1px solid var(--line);
  }
  #details summary {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 10px;
    padding: 8px 16px;
    outline-offset: -2px;
  }
  #details summary::before {
    content: "›" / "";
    color: var(--muted);
  }
  #details [open] > summary::before {
    rotate: 90deg;
  }
  #details summary > span {
    margin-left: auto;
    font-size: 13px;
  }
  .card {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(340px, 100%), 1fr));
    gap: 6px 24px;
    padding: 4px 16px 14px;
    scroll-margin-top: 64px;
  }
  .card dl {
    display: grid;
    grid-template-columns: 76px minmax(0, 1fr);
    align-content: start;
    align-items: baseline;
    gap: 5px 8px;
    font-size: 13px;
  }
  .gaps {
    grid-column: 1 / -1;
  }
  .gaps code {
    display: inline-block;
    padding: 4px 8px;
    user-select: all;
  }
  .stages {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 10px;
  }
  .stages li {
    display: grid;
    align-content: start;
    gap: 3px;
  }
  .job {
    padding: 0 7px;
    border: 1px solid var(--line);
    border-radius: 5px;
    font-size: 12px;
  }
  .unsure {
    border-style: dashed;
  }
  .chart {
    min-height: 164px;
    overflow: hidden;
  }
  .chart .uplot {
    font-family: inherit;
  }
  .chart:not(:hover) .u-legend {
    visibility: hidden;
  }
  .chart .u-legend {
    color: var(--muted);
    font-size: 11px;
    overflow-wrap: normal;
  }
  .chart .u-series > * {
    padding: 2px;
    font-weight: 400;
  }
`;
