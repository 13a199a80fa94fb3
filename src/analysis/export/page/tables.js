// The rankings as a table with tabs, a search, a sort and pages, all of which the address holds.

const TABLE_PAGE_ROWS = 20;

/**
 * Self time by subsystem, on the scale of the heaviest row.
 * @param {Map<string, number>} times
 * @param {number} self
 * @param {number} full
 */
function stackedBar(times, self, full) {
  const bar = element("div", { className: "stack" });
  let rest = self;
  for (const { name } of subsystemRows) {
    const time = times.get(name) ?? 0;
    if (time > full / 500) bar.append(segment(name, time, full));
    if (time > full / 500) rest -= time;
  }
  if (rest > 0) bar.append(segment(undefined, rest, full));
  return bar;
}

/** @type {Record<string, ((grid: Grid, row: number) => Map<string, number>) | undefined>} */
const SUBSYSTEM_SPLITS = {
  instances: (_, row) => subsystemTimes([allSubjects[row]]),
  other: (_, row) => subsystemTimes([allSubjects[row]]),
  // A build has no room for it beside the files.
  methods: data.fileCosts ? undefined : (grid, row) => subsystemTimes(subjectsOfMethod(grid.text(row, "method"))),
  passes: soleSubsystem, subsystems: soleSubsystem, cells: soleSubsystem,
};

/** @param {Grid} grid @param {number} row */
function soleSubsystem(grid, row) {
  return new Map([[grid.text(row, "subsystem"), grid.number(row, "self_ns")]]);
}

/** @param {GridColumn} column */
function sortName(column) {
  return column.heading.replaceAll(" ", "-");
}

class Tables {
  constructor() {
    this.opening = data.findings.map(evidenceOf).find(Boolean);
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.search.oninput = () => this.change({ q: this.search.value, page: "1", sel: "" }, "adjust");
    this.tabs = rankings.map(({ key, spec }) =>
      element("button", { onclick: () => address.go({ tab: key, sort: "", page: "1", sel: "" }) }, spec.label));
    byId("tabs").append(...this.tabs);
    this.status = element("span");
    this.status.setAttribute("role", "status");
    this.back = element("button", { title: "Previous page", onclick: () => this.turn(-1) }, "‹");
    this.forward = element("button", { title: "Next page", onclick: () => this.turn(1) }, "›");
    byId("table-pager").append(this.status, this.back, this.forward);
    this.head = element("tr");
    this.body = element("tbody");
    byId("table").append(element("thead", {}, this.head), this.body);
    addTableKeys(this.body, { size: TABLE_PAGE_ROWS, turn: (pages) => this.turn(pages, "adjust") });

    /** @type {Ranking} */
    this.ranking = rankings[0];
    /** @type {{ sorted: RankedRow[], found: RankedRow[], shown: RankedRow[] }} */
    this.rows = { sorted: [], found: [], shown: [] };
    /** What each of those was made for. */
    this.drawn = { tab: "", sorted: "", found: "", shown: "" };
    this.page = 0;
    this.isPointing = false;
    if (rankings.length) address.watch(["tab", "q", "sort", "page", "sel", "at", "on"], () => this.draw());
    else this.status.textContent = "Nothing was timed";
  }

  /** @param {ViewChanges} changes @param {"go" | "adjust"} how */
  change(changes, how = "go") {
    address[how]({ tab: this.ranking.key, ...changes });
  }

  get pageCount() {
    return Math.max(1, Math.ceil(this.rows.found.length / TABLE_PAGE_ROWS));
  }

  /**
   * Says whether there was such a page.
   * @param {number} pages @param {"go" | "adjust"} how
   */
  turn(pages, how = "go") {
    const page = this.page + pages, exists = page >= 0 && page < this.pageCount;
    if (exists) this.change({ page: String(page + 1), sel: "" }, how);
    return exists;
  }

  /** With nothing in the address, the page shows the evidence for its first finding. */
  draw() {
    const tab = rankings.find(({ key }) => key === address.get("tab"));
    this.ranking = tab ?? this.opening?.ranking ?? rankings.find(({ key }) => key === "instances") ?? rankings[0];
    const asked = address.get("sel") ? { sel: address.get("sel"), at: address.get("at"), on: address.get("on") } : undefined;
    const target = asked ?? (tab || ["q", "sort", "page"].some((key) => address.get(key)) ? undefined : this.opening?.target);
    if (this.search.value !== address.get("q")) this.search.value = address.get("q");
    this.findRows();
    const wanted = target && this.ranking.find(target);
    const page = parseInt(address.get("page")) - 1;
    const holding = () => Math.floor((wanted ? this.rows.found.indexOf(wanted) : 0) / TABLE_PAGE_ROWS);
    this.page = Math.max(0, Math.min(this.pageCount - 1, Number.isNaN(page) ? holding() : page));
    this.drawRows();
    const chosen = target ? wanted : this.rows.shown[0];
    this.body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = chosen && this.body.rows[this.rows.shown.indexOf(chosen)];
    line?.setAttribute("aria-current", "true");
    if (this.body.rows.length) setTabStop(this.body, line ?? this.body.rows[0]);
    showPanel(target ?? (chosen && this.ranking.target(chosen)));
  }

  /** "name" or a heading sorts upwards, and with a "-" before it downwards. */
  get order() {
    const sort = address.get("sort"), name = sort.replace(/^-/, "");
    const column = name === "name" ? 0 : this.ranking.columns.findIndex((each) => sortName(each) === name) + 1 || -1;
    return { column, ascending: name === sort };
  }

  findRows() {
    const { ranking, drawn, rows } = this, { column, ascending } = this.order;
    if (drawn.tab !== ranking.key) this.drawHead();
    drawn.tab = ranking.key;
    const sorted = `${ranking.key} ${column} ${ascending}`, found = `${sorted} ${address.get("q")}`;
    if (drawn.sorted !== sorted) {
      const by = ranking.columns[column - 1];
      const key = (/** @type {RankedRow} */ row) =>
        !by ? row.name : by.isText ? formatGridCell(by, row.index) : by.values[row.index] ?? -1;
      rows.sorted = column < 0 ? ranking.rows() : sortedBy(ranking.rows(), key, ascending);
      for (const header of this.head.cells) header.removeAttribute("aria-sort");
      const marked = column < 0 && this.firstDescends() ? 1 : column;
      this.head.cells[marked]?.setAttribute("aria-sort", column >= 0 && ascending ? "ascending" : "descending");
    }
    if (drawn.found !== found) rows.found = matching(rows.sorted, address.get("q"));
    Object.assign(drawn, { sorted, found });
  }

  /** Is the report's order that of the first figure? */
  firstDescends() {
    const values = this.ranking.columns[0]?.values ?? [];
    return this.ranking.rows().every((row, i, all) => !i || (values[row.index] ?? 0) <= (values[all[i - 1].index] ?? 0));
  }

  drawHead() {
    const { spec, columns, key } = this.ranking;
    rankings.forEach((each, i) => this.tabs[i].setAttribute("aria-pressed", String(each === this.ranking)));
    /** @param {string} label @param {string} name @param {boolean} isText */
    const header = (label, name, isText) => {
      const made = sortHeader(label, () => {
        const now = made.getAttribute("aria-sort"), ascending = now ? now === "descending" : isText;
        this.change({ sort: ascending ? name : `-${name}`, page: "1", sel: "" });
      });
      made.className = isText ? "text" : label.length > 10 ? "widest" : label.length > 6 ? "wide" : "";
      return made;
    };
    this.head.replaceChildren(header(spec.noun, "name", true),
      ...columns.map((column) => header(column.heading, sortName(column), column.isText)));
    if (SUBSYSTEM_SPLITS[key]) this.head.append(element("th", { scope: "col", className: "split-bar" }, "phases"));
    byId("table-note").textContent = this.notes().join(" ");
  }

  notes() {
    const { spec, grid } = this.ranking, last = grid.rows.length - 1, notes = spec.hint ? [spec.hint] : [];
    const again = spec.count ? this.ranking.rows().length - spec.count : 0;
    if (again > 0) notes.push(`An instance has a row for each place that defines it, which makes ${counted(again, "more row")}.`);
    if (this.ranking.isRest(last))
      notes.push(`${spec.key === "cells" ? "Lighter cells take" : "Outside these rows is"} ${formatTime(grid.number(last, "self_ns"))}.`);
    return notes;
  }

  drawRows() {
    const { ranking, rows } = this, { noun, plural, count } = ranking.spec, shown = `${this.drawn.found} ${this.page}`;
    if (this.drawn.shown === shown) return;
    this.drawn.shown = shown;
    rows.shown = rows.found.slice(this.page * TABLE_PAGE_ROWS, (this.page + 1) * TABLE_PAGE_ROWS);
    const all = counted(count ?? rows.sorted.length, noun, plural);
    const amount = rows.found === rows.sorted ? all : `${counted(rows.found.length, "match", "matches")} in ${all}`;
    this.status.textContent = !rows.found.length ? "Nothing matches"
      : this.pageCount > 1 ? `${amount}, page ${formatCount(this.page + 1)} of ${formatCount(this.pageCount)}` : amount;
    this.back.setAttribute("aria-disabled", String(this.page === 0));
    this.forward.setAttribute("aria-disabled", String(this.page + 1 === this.pageCount));
    this.body.replaceChildren(...rows.shown.map((row) => this.line(row)));
  }

  /** @param {RankedRow} row */
  line(row) {
    const { ranking } = this, { grid } = ranking, split = SUBSYSTEM_SPLITS[ranking.key];
    const line = element("tr", { tabIndex: -1 }, element("td", { className: "text" }, fittedName(row.name)));
    for (const column of ranking.columns) {
      const text = column.values[row.index] || column.key === "self_ns" ? formatGridCell(column, row.index) : "";
      line.append(column.isText
        ? element("td", { className: "text", title: shorten(text, 1000) }, cellLink(grid, column, row.index))
        : element("td", {}, text));
    }
    if (split) {
      const self = (/** @type {RankedRow} */ { index }) => grid.number(index, "self_ns");
      line.append(element("td", { className: "split-bar" }, stackedBar(split(grid, row.index), self(row), self(ranking.rows()[0]))));
    }
    for (const link of line.querySelectorAll("a")) link.tabIndex = -1;
    // A click is a step for the Back button, but the focus that comes before it is not.
    const select = (/** @type {"go" | "adjust"} */ how) => this.change({ page: String(this.page + 1), ...ranking.target(row) }, how);
    line.onmousedown = () => {
      this.isPointing = true;
      setTimeout(() => (this.isPointing = false));
    };
    line.onfocus = () => this.isPointing || select("adjust");
    line.onclick = () => select("go");
    return line;
  }
}
