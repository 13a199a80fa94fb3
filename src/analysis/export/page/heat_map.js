// Instances down, the heaviest passes across. The last column keeps each row's sum.

const HEAT_COLUMNS = 30;

class HeatMap {
  constructor() {
    this.passes = passRows.slice(0, HEAT_COLUMNS);
    this.columns = new Map(this.passes.map((pass, column) => [pass.zone, column]));
    this.query = "";
    /** @type {Row[]} */
    this.sorted = instanceRows;
    this.hottest = 1;
    for (const row of instanceRows)
      for (const [, figures] of row.cells ?? []) this.hottest = Math.max(this.hottest, figures[SELF]);
    byId("heat-scale").append(
      "0", element("span", { className: "swatch" }), formatTime(this.hottest));

    this.headers = [
      sortHeader("instance", () => this.sort(-1), "Sort by the time of the whole instance"),
      ...this.passes.map((pass, column) => {
        const label = shorten(pass.name);
        const header = sortHeader(label, () => this.sort(column));
        header.style.setProperty("--mark", colorOf(pass.subsystem));
        return header;
      }),
      sortHeader("other", () => this.sort(this.passes.length)),
    ];
    this.body = element("tbody");
    byId("heat").append(element("thead", {}, element("tr", {}, ...this.headers)), this.body);
    this.pager = new Pager(byId("heat-pager"), 15, (rows) => this.draw(rows));
    addTableKeys(this.body, this.pager);
    this.sort(-1);
  }

  /** @param {Row} row @param {number} column */
  timeOf(row, column) {
    if (column < this.passes.length) return findCell(row, this.passes[column].zone)?.[1][SELF] ?? 0;
    let rest = row.figures[SELF];
    for (const [zone, figures] of row.cells ?? []) if (this.columns.has(zone)) rest -= figures[SELF];
    return rest;
  }

  /** @param {number} column -1 for the whole instance */
  sort(column) {
    markSorted(this.headers, column + 1, false);
    this.sorted = column < 0 ? instanceRows : sortedBy(instanceRows, (row) => this.timeOf(row, column), false);
    this.search(this.query);
  }

  /**
   * A query that names no instance is probably about a pass, and hides nothing.
   * @param {string} query
   */
  search(query) {
    this.query = query;
    const rows = matching(this.sorted, query);
    this.pager.show(rows.length ? rows : this.sorted);
  }

  /** @param {Row} row @param {number} column */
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
      address.go({ sel: `instance:${row.name}`, at: row.place, on: cell ? zoneNames[cell[0]] : "" });
      byId("detail").scrollIntoView({ block: "nearest" });
    };
    return square;
  }

  /** @param {Row[]} rows */
  draw(rows) {
    this.body.replaceChildren(...rows.map((row) =>
      element("tr", {},
        element("th", { scope: "row" }, fittedName(row.name)),
        ...this.headers.slice(1).map((_, column) => this.square(row, column)))));
    if (rows.length) setTabStop(this.body, this.body.rows[0].cells[1]);
  }
}
