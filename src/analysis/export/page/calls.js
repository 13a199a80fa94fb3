// The run-time profiler's tables and flame graph, from what page_calls.c writes.

/**
 * A routine is named by its index.
 * @typedef {object} Calls
 * @property {number} total
 * @property {number} compiling
 * @property {number} collecting
 * @property {number} overhead
 * @property {number} callCost in picoseconds; 0 if it was not measured
 * @property {[name: string, file: string, line: number, kind: number, exclusive: number,
 *     inclusive: number, entries: number, dispatched: number, inlined: number, bytes: number,
 *     invalidations: number, overhead: number, collecting: number][]} routines
 * @property {[caller: number, callee: number, inclusive: number, entries: number][]} edges
 * @property {[type: string, routine: number, bytes: number, count: number][]} allocations
 * @property {[cause: number, duration: number, sequence: number, start: number, retained: number,
 *     freed: number, thread: number][]} collections
 * @property {[name: string, total: number, compiling: number, collecting: number, start: number,
 *     id: number, parent: number][]} threads
 *
 * @typedef {{ cells: (string | number)[], routine?: number }} CallRow
 * @typedef {[label: string, format?: (value: number) => string]} CallColumn names have no format
 * @typedef {{ label: string, columns: CallColumn[], rows: () => CallRow[] }} CallTab
 */

/** By jlt_routine_kind. */
const ROUTINE_KINDS = [
  { note: "time in no routine", color: "var(--plain)" },
  { note: "", color: "hsl(28 var(--tone))" },
  { note: "a native function", color: "hsl(150 var(--tone))" },
  { note: "compiles during calls", color: "hsl(215 var(--tone))" },
  { note: "collections", color: "hsl(315 var(--tone))" },
];

/** @param {Calls} calls @returns {CallTab[]} */
function makeCallTabs(calls) {
  const name = (/** @type {number} */ routine) => calls.routines[routine][0];
  const share = (/** @type {number} */ part) => formatShare(part, 1);
  /** @type {CallColumn[]} */
  const profiler = calls.callCost ? [["profiler", share]] : [];
  return [{
    label: "Routines",
    columns: [["routine"], ["exclusive", formatTime], ["inclusive", formatTime], ["entries", formatCount],
      ["allocated", formatBytes], ...profiler],
    rows: () => calls.routines.map(([label, , , , exclusive, inclusive, entries, , , bytes, , overhead], routine) =>
      ({ cells: [label, exclusive, inclusive, entries, bytes, overhead / (exclusive || 1)], routine })),
  }, {
    label: "Callers",
    columns: [["caller"], ["callee"], ["inclusive", formatTime], ["entries", formatCount]],
    rows: () => calls.edges.map(([caller, routine, ...rest]) => ({ cells: [name(caller), name(routine), ...rest], routine })),
  }, {
    label: "Allocations",
    columns: [["type"], ["routine"], ["bytes", formatBytes], ["count", formatCount]],
    rows: () => calls.allocations.map(([type, routine, ...rest]) => ({ cells: [type, name(routine), ...rest], routine })),
  }, {
    label: "Collections",
    columns: [["caused by"], ["duration", formatTime], ["number", formatCount], ["start", formatTime],
      ["retained", formatBytes], ["freed", formatBytes], ["thread", String]],
    rows: () => calls.collections.map(([routine, ...rest]) => ({ cells: [name(routine), ...rest], routine })),
  }, {
    label: "Threads",
    columns: [["name"], ["total", formatTime], ["compiling", formatTime], ["collecting", formatTime],
      ["start", formatTime], ["thread", String], ["parent", (id) => String(id || "")]],
    rows: () => calls.threads.map((cells) => ({ cells })),
  }];
}

/**
 * The heaviest of a routine's callers, callees or types.
 * @param {string} heading @param {[name: string, weight: number, text: string][]} parts
 */
function heaviestParts(heading, parts) {
  const shown = parts.sort((a, b) => b[1] - a[1]).slice(0, 5).map(([name, , text]) =>
    element("div", { className: "part" }, fittedName(name), element("span", {}, text)));
  if (parts.length > shown.length)
    shown.push(element("div", { className: "hint" }, `and ${formatCount(parts.length - shown.length)} more`));
  return parts.length ? [element("h4", {}, heading), ...shown] : [];
}

/** @param {Calls} calls @param {number} routine */
function routineDetail(calls, routine) {
  const [name, file, line, kind, , , entries, dispatched, inlined, , invalidations, , collecting] = calls.routines[routine];
  const neighbours = (/** @type {0 | 1} */ end) => calls.edges.filter((edge) => edge[1 - end] === routine);
  const edgeList = (/** @type {string} */ heading, /** @type {0 | 1} */ end) =>
    heaviestParts(heading, neighbours(end).map((edge) =>
      [calls.routines[edge[end]][0], edge[2], `${formatCount(edge[3])} × · ${formatTime(edge[2])}`]));
  const counts = [counted(entries, "entry", "entries")];
  if (dispatched) counts.push(`${formatCount(dispatched)} by dispatch`);
  if (inlined) counts.push(`${formatCount(inlined)} inlined`);
  if (invalidations) counts.push(counted(invalidations, "invalidation"));
  if (collecting) counts.push(`${formatTime(collecting)} of its exclusive time in collections`);
  return [
    element("h3", {}, shorten(name)),
    element("p", { className: "hint" }, file ? `${shorten(file)}:${line}` : ROUTINE_KINDS[kind].note),
    element("p", {}, counts.join(", ")),
    ...edgeList("Callers", 0),
    ...edgeList("Callees", 1),
    ...heaviestParts("Allocations", calls.allocations.filter((each) => each[1] === routine)
      .map(([type, , bytes, count]) => [type, bytes, `${formatCount(count)} × · ${formatBytes(bytes)}`])),
  ];
}

class CallTables {
  /** @param {Calls} calls */
  constructor(calls) {
    const tabs = makeCallTabs(calls);
    this.tab = tabs[0];
    this.column = 0;
    this.ascending = false;
    /** @type {CallRow[]} */
    this.rows = [];
    /** @type {RowTable<CallRow>} */
    this.table = new RowTable("calls", 12, (row) => this.cells(row), (row) =>
      byId("calls-detail").replaceChildren(...(row?.routine === undefined ? [] : routineDetail(calls, row.routine))));
    this.searchBox = /** @type {HTMLInputElement} */ (byId("calls-search"));
    this.searchBox.oninput = () => this.search();
    addChoices(byId("calls-tabs"), tabs.map((tab) => [tab.label, () => this.open(tab)]));
  }

  /** @param {CallTab} tab */
  open(tab) {
    this.tab = tab;
    this.rows = tab.rows();
    this.table.headers = tab.columns.map(([label, format], i) => Object.assign(
      sortHeader(label, () => this.sort(i, i === this.column ? !this.ascending : !format)),
      { className: format ? "" : "wide" }));
    this.table.head.replaceChildren(...this.table.headers);
    this.sort(tab.columns.findIndex(([, format]) => format), false);
  }

  /** @param {number} column @param {boolean} ascending */
  sort(column, ascending) {
    this.column = column;
    this.ascending = ascending;
    markSorted(this.table.headers, column, ascending);
    this.rows.sort(({ cells: a }, { cells: b }) =>
      (Number(a[column] > b[column]) - Number(a[column] < b[column])) * (ascending ? 1 : -1));
    this.search();
  }

  search() {
    const words = this.searchBox.value.toLowerCase().split(" ").filter(Boolean);
    this.table.pager.show(this.rows.filter(({ cells }) => words.every((word) =>
      cells.some((cell) => typeof cell === "string" && cell.toLowerCase().includes(word)))));
  }

  /** @param {CallRow} row */
  cells(row) {
    return this.tab.columns.map(([, format], i) => format
      ? element("td", {}, format(Number(row.cells[i])))
      : element("td", { className: "wide" }, fittedName(String(row.cells[i]))));
  }
}

/** @param {number[]} nodes @param {(value: number) => string} format */
function drawCallFlame(nodes, format) {
  /** @type {FrameTree} */
  const tree = { all: [{ name: data.frames[0], zone: 0, total: 0, self: 0, children: [] }], parents: [0] };
  for (let at = 0; at < nodes.length; at += 5) {
    const [parent, name, zone, total, self] = nodes.slice(at, at + 5);
    const frame = { name: data.frames[name], zone, total, self, children: [] };
    tree.all[parent].children.push(frame);
    tree.all.push(frame);
    tree.parents.push(parent);
    if (!parent) tree.all[0].total += total;
  }
  byId("calls-flame-status").textContent = "";
  return new Flame("calls-flame", tree, ({ name, zone, total, self }) => ({
    title: `${format(total)} (${formatShare(total, tree.all[0].total)})` +
      `${zone ? `, ${format(self)} exclusive` : ""} · ${shorten(name)}`,
    label: shorten(name),
    color: ROUTINE_KINDS[zone].color,
  }));
}

/** @param {Calls} calls */
function showCalls(calls) {
  const cost = ` The profiler's own cost is ${(calls.callCost / 1000).toFixed(1)} ns per call, about ` +
    `${formatShare(calls.overhead, calls.total)} of that time.`;
  byId("calls-section").hidden = false;
  byId("totals").append(". ", element("a", { href: "#calls-section" }, "Run time and allocations"));
  byId("calls-totals").textContent = `${formatTime(calls.total)} of thread time, of which ` +
    `${formatTime(calls.compiling)} compiling and ${formatTime(calls.collecting)} in ` +
    `${counted(calls.collections.length, "collection")}.${calls.callCost ? cost : ""}`;
  new CallTables(calls);
  addChoices(byId("calls-measures"), [
    ["Time", () => drawCallFlame(data.runNodes ?? [], formatTime)],
    ["Allocated bytes", () => drawCallFlame(data.byteNodes ?? [], formatBytes)],
  ]);
}
