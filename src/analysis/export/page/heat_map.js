// Instances down, the heaviest passes across. The last column keeps each row's sum.

const HEAT_COLUMNS = 30;

/** @param {Row} pass */
function heatPassKey(pass) {
  return zoneNames[pass.zone ?? 0];
}

/** @param {Subject} subject */
function namesakeNote(subject) {
  const { at } = subjectTarget(subject);
  return at ? element("div", { className: "part-note hint", title: shorten(at, 1000) }, shorten(briefPlace(at))) : "";
}

/**
 * The rows and columns of a search. A word picks passes if it is the name of one, or is in a pass
 * and in no instance. All other words pick instances.
 * @param {string} query
 */
function searchHeatMap(query) {
  const words = query.toLowerCase().split(" ").filter(Boolean);
  const ofPasses = words.filter((word) => {
    const found = matching(passRows, word);
    return found.some((pass) => pass.name.toLowerCase() === word) || (found.length && !matching(instanceRows, word).length);
  });
  const passes = matching(passRows, ofPasses.join(" "));
  const rows = matching(instanceRows, words.filter((word) => !ofPasses.includes(word)).join(" "));
  if (!ofPasses.length) return { rows, passes, byPass: false };
  const zones = new Set(passes.map((pass) => pass.zone));
  const cellsIn = (/** @type {Subject} */ row) => row.cells.filter(([zone]) => zones.has(zone));
  const timeIn = (/** @type {Subject} */ row) => cellsIn(row).reduce((sum, [, figures]) => sum + figures[SELF], 0);
  return { rows: sortedBy(rows.filter((row) => cellsIn(row).length), timeIn, false), passes, byPass: true };
}

class HeatMap {
  constructor() {
    /** @type {Row[]} */
    this.passes = [];
    /** @type {Set<number | undefined>} */
    this.zones = new Set();
    /** @type {Subject[]} */
    this.found = [];
    /** @type {Subject[]} */
    this.sorted = [];
    this.hottest = 1;
    this.head = element("tr", { onkeydown: (event) => this.onHeaderKey(event) });
    this.body = element("tbody");
    byId("heat").append(element("thead", {}, this.head), this.body);
    this.pager = new Pager(byId("heat-pager"), 15, (rows) => this.draw(rows));
    this.pager.key = "heat-page";
    this.pager.noun = "row";
    this.body.addEventListener("keydown", (event) => this.onCellKey(event));
    addTableKeys(this.body, this.pager);
    address.watch(["q"], () => this.search());
    address.watch(["q", "heat-sort"], () => this.sort());
    address.watch(["q", "heat-sort", "heat-page"], () => this.pager.showAddressed(this.sorted));
    byId("search").addEventListener("input", () => address.adjust({ "heat-page": "" }));
  }

  search() {
    const { rows, passes, byPass } = searchHeatMap(address.get("q"));
    this.found = rows;
    this.passes = passes.slice(0, HEAT_COLUMNS);
    this.zones = new Set(this.passes.map((pass) => pass.zone));
    byId("heat").hidden = !rows.length;
    byId("heat").style.minWidth = `${280 + 23 * this.passes.length}px`;
    byId("heat-status").textContent =
      byPass && rows.length ? `The search names ${counted(passes.length, "pass", "passes")}. The rows are what ran there.` : "";
    const header = (/** @type {string} */ label, /** @type {string} */ value, title = `Sort by ${label}`) => {
      const made = sortHeader(label, () => address.go({ "heat-sort": value, "heat-page": "" }), title);
      made.children[0].setAttribute("tabindex", "-1");
      return made;
    };
    this.head.replaceChildren(
      header("instance", "", `Sort by the time ${byPass ? "in these passes" : "of the whole instance"}`),
      ...this.passes.map((pass) => {
        const made = header(shorten(pass.name), heatPassKey(pass));
        made.style.setProperty("--mark", colorOf(pass.subsystem));
        return made;
      }),
      header("other", "other"));
  }

  sort() {
    const column = [...this.passes.map(heatPassKey), "other"].indexOf(address.get("heat-sort"));
    markSorted([...this.head.cells], column + 1, false);
    this.sorted = column < 0 ? this.found : sortedBy(this.found, (row) => this.timeOf(row, column), false);
  }

  /** @param {Row} row @param {number} column */
  timeOf(row, column) {
    if (column < this.passes.length) return findCell(row, this.passes[column].zone)?.[1][SELF] ?? 0;
    let rest = row.figures[SELF];
    for (const [zone, figures] of row.cells ?? []) if (this.zones.has(zone)) rest -= figures[SELF];
    return rest;
  }

  /**
   * The hottest cell of an instance, a module or a header in view ends the scale. A row such as
   * [collections] sums the whole run, and would leave every other pale.
   * @param {Subject[]} rows
   */
  setScale(rows) {
    const hottestOf = (/** @type {Row[]} */ some) =>
      Math.max(0, ...some.flatMap((row) => this.passes.map((_, column) => this.timeOf(row, column))));
    this.hottest = hottestOf(rows.filter((row) => row.isCode)) || hottestOf(rows) || 1;
    const isPassed = rows.some((row) => this.timeOf(row, this.passes.length) > this.hottest) || hottestOf(rows) > this.hottest;
    const end = formatTime(this.hottest) + (isPassed ? " or more" : "");
    byId("heat-scale").replaceChildren(...(rows.length ? ["0", element("span", { className: "swatch" }), end] : []));
  }

  /** @param {Subject} row @param {number} column */
  square(row, column) {
    const pass = this.passes[column], time = this.timeOf(row, column);
    const cell = pass && findCell(row, pass.zone);
    const amount = cell || !pass ? formatTime(time) : data.cellsLeftOut ? "none, or in other" : "none";
    const title = `${amount} · ${shorten(pass?.name ?? "other passes", 100)} · ${shorten(row.name)}`;
    const square = element("td", { title, tabIndex: -1 });
    const heat = Math.sqrt(time / this.hottest);
    if (time) square.style.background = `rgb(var(--heat) / ${Math.min(1, 0.03 + heat).toFixed(2)})`;
    square.onfocus = square.onmouseenter = () => (byId("heat-status").textContent = title);
    square.onclick = () => {
      address.go(subjectTarget(row, cell?.[0]));
      byId("detail").scrollIntoView({ block: "nearest" });
    };
    return square;
  }

  /** @param {Subject[]} rows */
  draw(rows) {
    this.setScale(rows);
    this.body.replaceChildren(...rows.map((row) =>
      element("tr", {},
        element("th", { scope: "row" }, fittedName(row.name), namesakeNote(row)),
        ...Array.from({ length: this.passes.length + 1 }, (_, column) => this.square(row, column)))));
    if (rows.length) setTabStop(this.body, this.body.rows[0].cells[1]);
  }

  /**
   * The headings are no tab stops: they are above the first row.
   * @param {KeyboardEvent} event
   */
  onCellKey(event) {
    const cell = /** @type {HTMLTableCellElement} */ (event.target);
    if (event.key !== "ArrowUp" || this.pager.first || cell.parentElement !== this.body.rows[0]) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.head.cells[cell.cellIndex].querySelector("button")?.focus();
  }

  /** @param {KeyboardEvent} event */
  onHeaderKey(event) {
    const column = /** @type {HTMLElement} */ (event.target).closest("th")?.cellIndex ?? 0;
    if (event.altKey || event.metaKey || !event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const step = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
    if (event.key === "ArrowDown") this.body.rows[0].cells[Math.max(1, column)].focus();
    else this.head.cells[column + step]?.querySelector("button")?.focus();
  }
}
