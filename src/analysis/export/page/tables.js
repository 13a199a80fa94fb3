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
  return [{ label, key: name, text: name }, figureColumn("self", SELF), figureColumn("share", SELF, (ns) => formatShare(ns, allTime)), ...more];
}

/** @returns {Tab[]} */
function makeTabs() {
  const spans = figureColumn("spans", COUNT, formatCount), longest = figureColumn("max", MAX);
  const median = figureColumn("p50", P50);
  const quantiles = hasHistograms ? [median, figureColumn("p99", P99)] : [];
  const ofZone = [figureColumn("total", TOTAL), spans, ...quantiles, longest];
  // The statements of [source FILE] share a method, but are no instances of it.
  const instances = (/** @type {Row} */ row) => (row.isInstance ? row.figures[COUNT] : 0);
  /** @type {Column[]} */
  const ofMethod = [{ label: "instances", key: instances, text: (row) => formatCount(instances(row)) }, median, longest];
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
    const tabs = makeTabs();
    this.tab = tabs[0];
    this.query = "";
    this.column = 1;
    this.ascending = false;
    /** @type {Row[]} */
    this.sorted = [];
    /** @type {RowTable<Row>} */
    this.table = new RowTable("table", 14, (row) => this.cells(row), showDetail);
    addChoices(byId("tabs"), tabs.map((tab) => [tab.label, () => this.open(tab)]));
  }

  /** @param {Tab} tab */
  open(tab) {
    this.tab = tab;
    this.table.headers = tab.columns.map(({ label }, i) =>
      sortHeader(label, () => this.sort(i, i === this.column ? !this.ascending : i === 0)));
    this.table.head.replaceChildren(...this.table.headers, element("th", { scope: "col" }, "by subsystem"));
    this.sort(1, false);
  }

  /** @param {number} column @param {boolean} ascending */
  sort(column, ascending) {
    this.column = column;
    this.ascending = ascending;
    markSorted(this.table.headers, column, ascending);
    const rows = this.tab.rows();
    this.sorted = column === 1 && !ascending ? rows : sortedBy(rows, this.tab.columns[column].key, ascending);
    this.search(this.query);
  }

  /** @param {string} query */
  search(query) {
    this.query = query;
    this.table.pager.show(matching(this.sorted, query));
  }

  /** @param {Row} row */
  cells(row) {
    const cells = this.tab.columns.map((column) => element("td", {}, column.text(row)));
    cells[0].replaceChildren(fittedName(row.name));
    return [...cells, element("td", {}, stackedBar(row, this.tab.rows()[0].figures[SELF]))];
  }
}
