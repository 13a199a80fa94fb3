// The sortable, searchable tables.

/**
 * @typedef {object} Column
 * @property {string} label
 * @property {(row: Row) => number | string} key
 * @property {(row: Row) => string} text
 *
 * @typedef {object} Tab
 * @property {string} label
 * @property {() => Row[]} rows heaviest first
 * @property {Column[]} columns
 */

/**
 * @param {string} label
 * @param {number} field
 * @param {(value: number) => string} format
 * @returns {Column}
 */
function figureColumn(label, field, format = formatTime) {
  const key = (/** @type {Row} */ row) => figure(row.figures, field);
  return { label, key, text: (row) => format(key(row)) };
}

/** @param {string} label @param {Column[]} more @returns {Column[]} */
function columnsOf(label, ...more) {
  const name = (/** @type {Row} */ row) => row.name;
  return [{ label, key: name, text: name }, figureColumn("self", SELF), figureColumn("share", SELF, formatShare), ...more];
}

/** @returns {Tab[]} */
function makeTabs() {
  const spans = figureColumn("spans", COUNT, formatCount), longest = figureColumn("max", MAX);
  const median = figureColumn("p50", P50);
  const quantiles = hasHistograms ? [median, figureColumn("p99", P99)] : [];
  const ofZone = [figureColumn("total", TOTAL), spans, ...quantiles, longest];
  const ofMethod = [figureColumn("instances", COUNT, formatCount), median, longest];
  return [
    { label: "Instances", rows: () => instanceRows, columns: columnsOf("instance", spans) },
    { label: "Methods", rows: methodRows, columns: columnsOf("method", ...ofMethod) },
    { label: "Passes", rows: () => passRows, columns: columnsOf("pass", ...ofZone) },
    { label: "Subsystems", rows: () => subsystemRows, columns: columnsOf("subsystem", spans, longest) },
    { label: "Cells", rows: cellRows, columns: columnsOf("pass on instance", ...ofZone) },
  ];
}

/**
 * The row's self time by subsystem, on the scale of the heaviest row.
 * @param {Row} row
 * @param {number} full
 */
function stackedBar(row, full) {
  const times = subsystemTimes(row), bar = element("div", { className: "stack" });
  let rest = row.figures[SELF];
  for (const { name } of subsystemRows.slice(0, HUES.length)) {
    const time = times.get(name) ?? 0;
    if (time) bar.append(segment(name, time, full));
    rest -= time;
  }
  if (rest > 0) bar.append(segment(row.subsystem, rest, full));
  return bar;
}

class Tables {
  constructor() {
    this.tabs = makeTabs();
    this.tab = this.tabs[0];
    this.query = "";
    this.column = 1;
    this.ascending = false;
    /** @type {Row[]} */
    this.sorted = [];
    /** @type {HTMLElement[]} */
    this.headers = [];
    this.head = element("tr");
    this.body = element("tbody");
    byId("table").append(element("thead", {}, this.head), this.body);
    this.pager = new Pager(byId("table-pager"), 14, (rows) => this.draw(rows));
    addTableKeys(this.body, this.pager);
    this.buttons = this.tabs.map((tab) => element("button", { onclick: () => this.open(tab) }, tab.label));
    byId("tabs").append(...this.buttons);
    this.open(this.tab);
  }

  /** @param {Tab} tab */
  open(tab) {
    this.tab = tab;
    this.buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(this.tabs[i] === tab)));
    this.headers = tab.columns.map(({ label }, i) =>
      sortHeader(label, () => this.sort(i, i === this.column ? !this.ascending : i === 0)));
    this.head.replaceChildren(...this.headers, element("th", { scope: "col" }, "by subsystem"));
    this.sort(1, false);
  }

  /** @param {number} column @param {boolean} ascending */
  sort(column, ascending) {
    this.column = column;
    this.ascending = ascending;
    markSorted(this.headers, column, ascending);
    const rows = this.tab.rows();
    this.sorted = column === 1 && !ascending ? rows : sortedBy(rows, this.tab.columns[column].key, ascending);
    this.search(this.query);
  }

  /** @param {string} query */
  search(query) {
    this.query = query;
    this.pager.show(matching(this.sorted, query));
  }

  /** @param {Row[]} rows */
  draw(rows) {
    const full = this.tab.rows()[0]?.figures[SELF];
    this.body.replaceChildren(...rows.map((row) => {
      const cells = this.tab.columns.map((column) => element("td", {}, column.text(row)));
      cells[0].replaceChildren(fittedName(row.name));
      const line = element("tr", { tabIndex: -1 }, ...cells, element("td", {}, stackedBar(row, full)));
      line.onfocus = line.onclick = () => this.select(row, line);
      return line;
    }));
    this.select(rows[0], this.body.rows[0]);
  }

  /** @param {Row | undefined} row @param {HTMLElement} [line] where the table shows it */
  select(row, line) {
    this.body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    line?.setAttribute("aria-current", "true");
    if (line) setTabStop(this.body, line);
    showDetail(row);
  }
}
