/** Narrows the grid and the details to the schedules whose names hold every word typed. */
export function filterSchedules() {
  const [field, onlyProblems, shown, grid] = ["filter", "only-problems", "shown", "grid"].map((id) =>
    document.getElementById(id),
  );
  if (!grid) return;
  const rows = [...grid.querySelectorAll("[data-name]")];

  function apply() {
    const words = field.value.normalize().toLowerCase().split(/\s+/);
    for (const item of document.querySelectorAll("[data-name]")) {
      const name = item.dataset.name.toLowerCase();
      const wanted = !onlyProblems.checked || "problem" in item.dataset;
      item.hidden = !wanted || !words.every((word) => name.includes(word));
    }
    const count = rows.filter((row) => !row.hidden).length;
    shown.value = count < rows.length ? `${count} of ${rows.length}` : "";
    grid.dispatchEvent(new Event("filtered"));
  }
  field.addEventListener("input", apply);
  onlyProblems.addEventListener("input", apply);

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === field || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    field.focus();
  });

  // A problem may link to a schedule that the filter hides.
  document.getElementById("problems").addEventListener("click", ({ target }) => {
    if (!target.matches("a[href^='#']") || !document.querySelector(target.hash).closest("[hidden]")) return;
    field.value = "";
    apply();
  });
}
