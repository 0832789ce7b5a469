import { drawCharts } from "./charts.js";
import { filterSchedules } from "./filter.js";
import { navigateGrid } from "./keyboard.js";

/** These run in the page, which is given their source text. So each may use only the browser's globals and uPlot. */
export const behaviours = [navigateGrid, filterSchedules, drawCharts];
