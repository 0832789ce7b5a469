/** Makes the grid one tab stop with arrow keys inside, and spells out the cell under the focus or the pointer. */
export function navigateGrid() {
  const grid = document.getElementById("grid");
  if (!grid) return;
  const PAGE = 10;
  const visibleRows = () => [...grid.querySelectorAll("[data-name]:not([hidden])")];
  const targetIn = (cell) => cell.querySelector("a, .mark") ?? cell;
  const clamp = (list, index) => list[Math.max(0, Math.min(index, list.length - 1))];

  let stop;
  function setStop(element) {
    if (stop) stop.tabIndex = -1;
    stop = element;
    stop.tabIndex = 0;
  }
  function keepStopVisible() {
    const [first] = visibleRows();
    if (first && (!stop || stop.closest("[hidden]"))) setStop(targetIn(first.cells[0]));
  }
  function spellOut({ target }) {
    document.getElementById("readout").textContent = target.closest("[title]")?.title ?? "";
  }

  grid.addEventListener("keydown", (event) => {
    const cell = event.target.closest("td, th");
    const rows = visibleRows();
    const [y, x] = [rows.indexOf(cell.parentElement), cell.cellIndex];
    const move = {
      ArrowLeft: [y, x - 1],
      ArrowRight: [y, x + 1],
      ArrowUp: [y - 1, x],
      ArrowDown: [y + 1, x],
      PageUp: [y - PAGE, x],
      PageDown: [y + PAGE, x],
      Home: [event.ctrlKey ? 0 : y, 0],
      // The newest day, which the success rate follows.
      End: [event.ctrlKey ? Infinity : y, cell.parentElement.cells.length - 2],
    }[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    setStop(targetIn(clamp(clamp(rows, move[0]).cells, move[1])));
    stop.focus({ preventScroll: true });
    stop.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  grid.addEventListener("focusin", (event) => {
    setStop(event.target);
    spellOut(event);
  });
  grid.addEventListener("pointerover", spellOut);
  grid.addEventListener("filtered", keepStopVisible);
  keepStopVisible();

  // Where the days do not all fit, the newest matter most.
  grid.parentElement.scrollLeft = grid.scrollWidth;
}
