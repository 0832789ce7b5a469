import { css } from "../html.ts";

export const GRID = css`
  #filter {
    width: 170px;
    padding: 5px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--panel);
    color: inherit;
    font: inherit;
  }
  #shown:empty {
    margin-right: -14px;
  }
  search label {
    display: flex;
    align-items: center;
    gap: 4px;
    font-size: 13px;
  }
  .scroller {
    --names: clamp(148px, 22vw, 236px);
    max-height: 72vh;
    overflow: auto;
    scroll-padding: 44px 4px 4px calc(var(--names) + 4px);
  }
  #grid {
    width: 100%;
    border-spacing: 0;
    overflow-wrap: normal;
    white-space: nowrap;
  }
  #grid th {
    background: var(--panel);
    font-weight: 400;
  }
  #grid thead th {
    position: sticky;
    top: 0;
    z-index: 1;
    min-width: 30px;
    padding: 6px 0 4px;
    border-bottom: 1px solid var(--line);
    font-size: 12px;
    line-height: 1.2;
    vertical-align: bottom;
  }
  #grid thead small {
    display: block;
    color: inherit;
    font-size: 10px;
  }
  #grid .weekend {
    background: var(--wash);
  }
  #grid .first {
    font-weight: 700;
  }
  #grid tr:not(.project) > th:first-child {
    position: sticky;
    left: 0;
    width: var(--names);
    min-width: var(--names);
    max-width: var(--names);
    padding: 3px 4px 3px 12px;
    text-align: left;
  }
  #grid thead th:first-child {
    z-index: 2;
  }
  #grid tbody th > :is(a, small) {
    display: block;
    overflow: hidden;
    line-height: 1.25;
    text-overflow: ellipsis;
  }
  #grid tbody th > a {
    color: inherit;
    font-size: 13px;
    font-weight: 600;
    text-decoration: none;
    overflow-wrap: anywhere;
    white-space: normal;
  }
  #grid tbody th > a:hover {
    text-decoration: underline;
  }
  #grid td {
    height: 40px;
    padding: 0 1px;
  }
  #grid td:empty {
    background: radial-gradient(circle, var(--line) 1.5px, transparent 2px);
  }
  #grid .rate {
    width: 68px;
    padding-inline: 8px 12px;
    text-align: right;
  }
  #grid .project th {
    padding: 4px 0;
    background: var(--wash);
    font-size: 12px;
    font-weight: 600;
    text-align: left;
  }
  .project span {
    position: sticky;
    left: 0;
    padding: 0 12px;
  }
  #grid tbody:not(:has([data-name]:not([hidden]))) {
    display: none;
  }
  .mark {
    --tone: var(--muted);
    display: block;
    align-content: center;
    height: 30px;
    border-radius: 5px;
    background: color-mix(in srgb, var(--tone) 13%, var(--panel));
    color: var(--tone);
    font-size: 13px;
    line-height: 1.05;
    text-align: center;
    text-decoration: none;
  }
  .mark small {
    display: block;
    color: inherit;
    font-size: 9px;
    letter-spacing: -0.03em;
  }
  a.mark:hover {
    box-shadow: 0 0 0 1.5px var(--tone);
  }
  .succeeded {
    --tone: var(--green);
  }
  .backfilled,
  .running {
    --tone: var(--blue);
  }
  .blocked {
    --tone: var(--purple);
  }
  .failed {
    background: var(--red);
    color: var(--panel);
  }
  .missed {
    --tone: var(--amber);
    border: 1.5px dashed;
  }
  .foot {
    position: sticky;
    bottom: 0;
    z-index: 3;
    background: var(--panel);
    padding: 8px 12px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  .legend,
  .legend li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 14px;
  }
  .legend li {
    gap: 5px;
  }
  .legend .mark {
    width: 20px;
    height: 20px;
    font-size: 11px;
  }
  #readout {
    flex: 1 1 300px;
    min-height: 1.45em;
    text-align: right;
  }
`;
