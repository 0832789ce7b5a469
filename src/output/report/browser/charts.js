/** Draws each chart once it is scrolled to, so that a page with hundreds of them opens at once. */
export function drawCharts() {
  const HEIGHT = 140;
  const plots = new Map();

  /** A canvas understands neither `var()` nor `light-dark()`, so an element resolves the colour. */
  function colour(name, opacity = 1) {
    const { style } = document.head;
    style.color = `var(--${name})`;
    return getComputedStyle(document.head).color.replace(")", `, ${opacity})`);
  }

  function seriesOf({ kind, unit }, label, index) {
    const tone = kind === "rate" ? "green" : index === 0 ? "blue" : "muted";
    const common = { label, stroke: colour(tone), value: (_, value) => (value === null ? "–" : value + unit) };
    if (kind === "bars") {
      const paths = uPlot.paths.bars({ size: [0.8] });
      return { ...common, paths, width: 0, fill: colour(tone, 0.75), points: { show: false } };
    }
    const points = { show: kind === "line", size: 4, fill: colour(tone) };
    const look = index === 0 ? { fill: colour(tone, 0.08), points } : { dash: [3, 3], points: { show: false } };
    return { ...common, ...look, width: 1.5, spanGaps: true };
  }

  /** As many whole days as have room for a label. Labels of hours end in their time. */
  function dayAxis(labels, width) {
    const days = [...labels.keys()].filter((index) => !labels[index].includes(":") || labels[index].endsWith("00:00"));
    const step = Math.ceil(days.length / Math.max(1, Math.floor(width / 80)));
    return {
      splits: () => days.filter((_, index) => index % step === 0),
      values: (_, splits) => splits.map((index) => labels[index].split(" ").slice(1, 3).join(" ")),
    };
  }

  function draw(box) {
    const chart = JSON.parse(box.dataset.chart);
    const labels = JSON.parse(box.closest("[data-labels]").dataset.labels);
    const width = box.clientWidth;
    const grid = { stroke: colour("line"), width: 1 };
    const axis = { stroke: colour("muted"), font: "11px system-ui, sans-serif", grid, ticks: { show: false } };
    const top = (most) => (chart.kind === "rate" ? 100 : most * 1.1 || 1);
    const options = {
      width,
      height: HEIGHT,
      padding: [10, 18, 0, 0],
      cursor: { y: false, drag: { x: false } },
      scales: {
        x: { time: false, range: [-0.5, labels.length - 0.5] },
        y: { range: (_plot, _least, most) => [0, top(most)] },
      },
      axes: [
        { ...axis, ...dayAxis(labels, width), size: 24 },
        {
          ...axis,
          ...(chart.kind === "bars" && { incrs: [1, 10, 100, 1e3, 1e4].flatMap((n) => [n, 2 * n, 5 * n]) }),
          size: 52,
          space: 24,
          values: (_, splits) => splits.map((value) => value + chart.unit),
        },
      ],
      series: [
        { label: "When", value: (_, index) => labels[index] ?? "–" },
        ...Object.keys(chart.series).map((label, index) => seriesOf(chart, label, index)),
      ],
    };
    const data = [[...labels.keys()], ...Object.values(chart.series)];
    plots.get(box)?.destroy();
    plots.set(box, new uPlot(options, data, box));
  }

  const resizes = new ResizeObserver((entries) => {
    for (const { target } of entries)
      if (target.clientWidth > 0 && target.clientWidth !== plots.get(target).width) draw(target);
  });
  const arrivals = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        arrivals.unobserve(target);
        draw(target);
        resizes.observe(target);
      }
    },
    { rootMargin: "1000px" },
  );
  for (const box of document.querySelectorAll("[data-chart]")) arrivals.observe(box);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => [...plots.keys()].forEach(draw));
}
