// The run-time profiler's tables.

/**
 * @typedef {{ cells: (string | number)[], subject: string }} CallRow its subject is a value of `calls-sel`
 * @typedef {[label: string, format?: (value: number) => string]} CallColumn names have no format
 * @typedef {{ label: string, empty: string, columns: CallColumn[], rows: () => CallRow[] }} CallTab
 */

/** @param {Calls} calls @param {string[]} subjects of the routines @returns {CallTab[]} */
function makeCallTabs(calls, subjects) {
  const name = (/** @type {number} */ routine) => calls.routines[routine][0];
  const share = (/** @type {number} */ part) => formatShare(part, 1);
  /** @type {CallColumn[]} */
  const profiler = calls.callCost ? [["profiler", share]] : [];
  return [{
    label: "Routines",
    empty: "No routine was recorded",
    columns: [["routine"], ["exclusive", formatTime], ["inclusive", formatTime], ["entries", formatCount],
      ["allocated", formatBytes], ...profiler],
    rows: () => calls.routines.map(([label, , , , exclusive, inclusive, entries, , , bytes, , overhead], routine) =>
      ({ cells: [label, exclusive, inclusive, entries, bytes, overhead / (exclusive || 1)], subject: subjects[routine] })),
  }, {
    label: "Callers",
    empty: "No call was recorded",
    columns: [["caller"], ["callee"], ["inclusive", formatTime], ["entries", formatCount]],
    rows: () => calls.edges.map(([caller, callee, ...rest]) =>
      ({ cells: [name(caller), name(callee), ...rest], subject: subjects[callee] })),
  }, {
    label: "Types",
    empty: "Nothing was allocated while the profiler ran",
    columns: [["type"], ["bytes", formatBytes], ["count", formatCount], ["routines", formatCount]],
    rows: () => calls.types.map((cells) => ({ cells, subject: `type:${cells[0]}` })),
  }, {
    label: "Allocations",
    empty: "Nothing was allocated while the profiler ran",
    columns: [["type"], ["routine"], ["bytes", formatBytes], ["count", formatCount]],
    rows: () => calls.allocations.map(([type, routine, ...rest]) =>
      ({ cells: [type, name(routine), ...rest], subject: subjects[routine] })),
  }, {
    label: "Collections",
    empty: "No garbage was collected while the profiler ran",
    columns: [["caused by"], ["duration", formatTime], ["number", formatCount], ["start", formatTime],
      ["retained", formatBytes], ["freed", formatBytes], ["thread", String]],
    rows: () => calls.collections.map(([routine, ...rest]) => ({ cells: [name(routine), ...rest], subject: subjects[routine] })),
  }, {
    label: "Threads",
    empty: "No thread was recorded",
    columns: [["name"], ["total", formatTime], ["compiling", formatTime], ["collecting", formatTime],
      ["start", formatTime], ["thread", String], ["parent", (id) => String(id || "")]],
    rows: () => calls.threads.map((cells) => ({ cells, subject: `thread:${cells[0]}` })),
  }];
}

class CallTables {
  /** @param {Calls} calls @param {CallPanel} panel */
  constructor(calls, panel) {
    const tabs = makeCallTabs(calls, panel.subjects);
    this.panel = panel;
    this.tab = tabs[0];
    /** @type {CallRow[]} in the order of the data */
    this.rows = [];
    /** @type {CallRow[]} */
    this.sorted = [];
    /** @type {CallRow[]} */
    this.found = [];
    this.isDrawing = false;
    this.byPointer = false;
    /** @type {RowTable<CallRow>} */
    this.table = new RowTable("calls", 12, (row) => this.cells(row), (row) => row && !this.isDrawing && this.choose(row));
    this.table.pager.key = "calls-page";
    this.table.body.onpointerdown = () => (this.byPointer = true);
    document.addEventListener("keydown", () => (this.byPointer = false), { capture: true });
    this.searchBox = /** @type {HTMLInputElement} */ (byId("calls-search"));
    this.searchBox.oninput = () => address.adjust({ ...CALLS_FROM_THE_TOP, "calls-q": this.searchBox.value });
    const chosen = addAddressedChoices(byId("calls-tabs"), "calls-tab", tabs.map((tab) => tab.label),
      { ...CALLS_FROM_THE_TOP, "calls-sort": "" });

    // Each step is redone when its own keys change, or those of a step before it.
    /** @type {[string[], () => void][]} */
    const steps = [
      [["calls-tab"], () => this.open(tabs[chosen()])],
      [["calls-sort"], () => this.sort()],
      [["calls-q"], () => this.search()],
      [["calls-page"], () => this.quietly(() => this.table.pager.showAddressed(this.found))],
      [["calls-sel", "calls-row"], () => this.showSelection()],
    ];
    steps.forEach(([, step], i) => address.watch(steps.slice(0, i + 1).flatMap(([keys]) => keys), step));
  }

  /**
   * Changes the table, without taking the row that it then selects for the reader's choice.
   * @param {() => void} change
   */
  quietly(change) {
    this.isDrawing = true;
    change();
    this.isDrawing = false;
  }

  /** @param {CallTab} tab */
  open(tab) {
    this.tab = tab;
    this.rows = tab.rows();
    this.table.pager.emptyText = this.rows.length ? "Nothing matches" : tab.empty;
    this.table.headers = tab.columns.map(([label, format], i) => Object.assign(
      sortHeader(label, () => {
        const { column, ascending } = this.order(), next = i === column ? !ascending : !format;
        address.go({ ...CALLS_FROM_THE_TOP, "calls-sort": next ? label : `-${label}` });
      }),
      { className: format ? "" : "wide" }));
    this.table.head.replaceChildren(...this.table.headers);
  }

  /** `calls-sort` is a column's label, after "-" for the largest first. */
  order() {
    const value = address.get("calls-sort"), { columns } = this.tab;
    const column = columns.findIndex(([label]) => label === value.replace(/^-/, ""));
    if (column < 0) return { column: columns.findIndex(([, format]) => format), ascending: false };
    return { column, ascending: !value.startsWith("-") };
  }

  sort() {
    const { column, ascending } = this.order();
    markSorted(this.table.headers, column, ascending);
    this.sorted = [...this.rows].sort(({ cells: a }, { cells: b }) =>
      (Number(a[column] > b[column]) - Number(a[column] < b[column])) * (ascending ? 1 : -1));
  }

  search() {
    const query = address.get("calls-q"), words = query.toLowerCase().split(" ").filter(Boolean);
    if (this.searchBox.value !== query) this.searchBox.value = query;
    this.found = this.sorted.filter(({ cells }) => words.every((word) =>
      cells.some((cell) => typeof cell === "string" && cell.toLowerCase().includes(word))));
  }

  /**
   * `calls-row` tells apart the rows that have one subject.
   * @param {CallRow} row
   */
  choose(row) {
    const nth = this.rows.filter((each) => each.subject === row.subject).indexOf(row);
    address[this.byPointer ? "go" : "adjust"]({ "calls-sel": row.subject, "calls-row": nth ? String(nth) : "" });
  }

  showSelection() {
    const { first, size } = this.table.pager, shown = this.found.slice(first, first + size);
    const subject = address.get("calls-sel");
    const row = subject ? this.rows.filter((each) => each.subject === subject)[Number(address.get("calls-row"))] : shown[0];
    this.quietly(() => this.table.select(row, this.table.body.rows[shown.indexOf(row)]));
    this.panel.show(subject || (row?.subject ?? ""));
  }

  /** @param {CallRow} row */
  cells(row) {
    return this.tab.columns.map(([, format], i) => format
      ? element("td", {}, format(Number(row.cells[i])))
      : element("td", { className: "wide" }, fittedName(String(row.cells[i]))));
  }
}
