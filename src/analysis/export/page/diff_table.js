// The table of changes. The address holds its tab, status, q, sort, page and sel.

const CHANGES_PER_PAGE = 20;
const CHANGE_KEYS = ["tab", "status", "q", "sort", "page"];
const STATUS_ORDER = ["slower", "more", "faster", "fewer", "added", "removed", "noise", "same"];

/**
 * A column with no `value` does not sort. The first click puts the largest first, or with
 * `rising` the smallest.
 * @typedef {object} ChangeColumn
 * @property {string} label
 * @property {(row: Change, scale: number) => Node | string} show
 * @property {(row: Change) => number | string} [value]
 * @property {boolean} [rising]
 */

/** @type {ChangeColumn[]} */
const changeColumns = [
  { label: "name", show: (row) => fittedName(row.name), value: (row) => row.name, rising: true },
  { label: hasNoise ? "change, and the runs' range" : "", show: changeBar },
  { label: "change", show: (row) => formatChange(row.change), value: (row) => Math.abs(row.change) },
  {
    label: "%",
    show: (row) => (row.status === "removed" ? "" : formatGrowth(row.before, row.after)),
    value: (row) => (row.before ? row.change / row.before : Number.MAX_VALUE),
  },
  { label: "old", show: (row) => (row.status === "added" ? "" : formatAmount(row.before)), value: (row) => row.before },
  { label: "new", show: (row) => (row.status === "removed" ? "" : formatAmount(row.after)), value: (row) => row.after },
  ...(hasNoise ? [{ label: "p", show: formatP, value: (/** @type {Change} */ row) => row.p ?? 1, rising: true }] : []),
  {
    label: "status",
    show: (row) => row.status + (row.over ? " !" : ""),
    value: (row) => STATUS_ORDER.indexOf(row.status),
    rising: true,
  },
];

/** @param {Change} row */
function formatP({ p }) {
  return p === null ? "" : p < 0.001 ? "<0.001" : p.toFixed(3);
}

/**
 * The least and the greatest change between any old run and any new one.
 * @param {Change} row
 */
function rangeOf({ least, most }) {
  return [least[1] - most[0], most[1] - least[0]];
}

/** @param {Change} row @param {number} scale the change that reaches an edge; 0 for no bar */
function changeBar(row, scale) {
  if (!scale) return "";
  const at = (/** @type {number} */ change) => 0.5 + change / scale / 2;
  const bar = element("div", { className: "bar" },
    barMark("amount", 0.5, at(row.change)), element("div", { className: "zero" }));
  if (hasNoise) {
    const [low, high] = rangeOf(row);
    bar.append(barMark("range", at(low), at(high)));
    bar.title = `From ${formatChange(low)} to ${formatChange(high)} between an old run and a new one`;
  }
  return bar;
}

/** @param {Change} row @param {number} scale */
function changeLine(row, scale) {
  const line = element("tr", {}, ...changeColumns.map(({ show }) => element("td", {}, show(row, scale))));
  if (row.status && row.status !== "noise" && row.change) line.classList.add(row.change > 0 ? "worse" : "better");
  line.classList.toggle("over", row.over);
  return line;
}

/**
 * A row that stands for several.
 * @param {string} name @param {number} before @param {number} after
 */
function sumLine(name, before, after) {
  return changeLine(unpackChange([name, "", false, before, after, 0, 0, 0, 0, null, "", 0]), 0);
}

class ChangesView {
  constructor() {
    const table = /** @type {HTMLTableElement} */ (byId("changes"));
    this.body = table.tBodies[0];
    this.foot = /** @type {HTMLElement} */ (table.tFoot);
    this.headers = changeColumns.map(({ label, value }) => value
      ? sortHeader(label, () => address.go({ sort: this.sort === label ? `-${label}` : label, page: "" }))
      : element("th", { scope: "col" }, label));
    table.tHead?.append(element("tr", {}, ...this.headers));
    this.sort = "";
    /** @type {Change[]} */
    this.all = [];
    /** @type {Pager<Change>} */
    this.pager = new Pager(byId("diff-pager"), CHANGES_PER_PAGE, (rows) => this.drawPage(rows));
    this.pager.key = "page";
    addTableKeys(this.body, this.pager);
    this.search = /** @type {HTMLInputElement} */ (byId("diff-search"));
    this.search.oninput = () => address.adjust({ q: this.search.value, page: "" });
    address.watch(CHANGE_KEYS, () => this.draw());
    address.watch(["sel"], () => this.drawSelection());
  }

  draw() {
    const { tables } = comparison;
    const by = drawSwitch(byId("diff-tabs"), "tab",
      tables.map(({ by, plural }) => [by, plural[0].toUpperCase() + plural.slice(1)]), comparison.by,
      { page: "", sel: "" });
    const table = tables.find((each) => each.by === by) ?? tables[0];
    this.all = table.rows.map(unpackChange);
    this.pager.emptyText = this.all.length ? "Nothing matches" : "No rows";
    this.pager.showAddressed(this.sorted(this.withStatus(this.found())));
    this.drawSums(table);
    this.drawSelection();
  }

  found() {
    if (this.search.value !== address.get("q")) this.search.value = address.get("q");
    return matching(this.all, address.get("q"));
  }

  /** @param {Change[]} rows */
  withStatus(rows) {
    const having = (/** @type {string} */ status) =>
      rows.filter((row) => status === "all" || (status === "over" ? row.over : row.status === status));
    /** @type {[string, string][]} */
    const choices = [];
    for (const status of ["all", "over", ...STATUS_ORDER]) {
      const count = having(status).length, label = status === "over" ? "over the threshold" : status;
      if (count || status === "all" || status === address.get("status"))
        choices.push([status, `${label} ${formatCount(count)}`]);
    }
    return having(drawSwitch(byId("diff-statuses"), "status", choices, "all", { page: "" }));
  }

  /** @param {Change[]} rows */
  sorted(rows) {
    const find = (/** @type {string} */ key) =>
      changeColumns.findIndex(({ label, value }) => value && (key === label || key === `-${label}`));
    this.sort = find(address.get("sort")) < 0 ? "change" : address.get("sort");
    const column = find(this.sort), { value = () => 0, rising = false } = changeColumns[column];
    const ascending = rising !== this.sort.startsWith("-");
    markSorted(this.headers, column, ascending);
    if (this.sort === "change") return rows;
    return rows.sort((a, b) => (Number(value(a) > value(b)) - Number(value(a) < value(b))) * (ascending ? 1 : -1));
  }

  /** @param {Change[]} shown */
  drawPage(shown) {
    const scale = Math.max(0, ...shown.flatMap((row) => (hasNoise ? rangeOf(row) : [row.change]).map(Math.abs)));
    this.body.replaceChildren(...shown.map((row, index) => Object.assign(changeLine(row, scale), {
      tabIndex: index ? -1 : 0,
      onclick: () => address.go({ sel: selectionOf(row) }),
    })));
  }

  /** @param {ChangeTable} table */
  drawSums({ rest: [count, before, after], counts }) {
    const { rows } = this.pager;
    this.foot.replaceChildren();
    if (rows.length > 1 && rows.length < this.all.length)
      this.foot.append(sumLine(`(the ${formatCount(rows.length)} that match)`,
        rows.reduce((sum, row) => sum + row.before, 0), rows.reduce((sum, row) => sum + row.after, 0)));
    if (count) this.foot.append(sumLine(`(${formatCount(count)} more)`, before, after));
    this.foot.append(changeLine(totalChange, 0));
    const cut = `The page holds the ${formatCount(this.all.length)} largest changes; --top all keeps every row.`;
    byId("diff-counts").textContent = [...counts, count ? cut : ""].join(" ");
  }

  drawSelection() {
    const row = this.all.find((each) => selectionOf(each) === address.get("sel")), panel = byId("diff-detail");
    for (const line of this.body.rows)
      line.setAttribute("aria-current", String(this.pager.rows[this.pager.first + line.sectionRowIndex] === row));
    panel.hidden = !address.get("sel");
    if (!row) return panel.replaceChildren("This table has no such row. The link may be from another comparison.");
    const sides = [row.before, row.after].map((mean, side) => {
      const lead = side ? "New" : "Old", { least, most } = row;
      if (row.status === (side ? "removed" : "added")) return `${lead}: absent.`;
      const range = `, from ${formatAmount(least[side])} to ${formatAmount(most[side])} in a run`;
      return `${lead}: ${formatAmount(mean)}${least[side] < most[side] ? range : ""}.`;
    });
    panel.replaceChildren(wholeName(row.name), element("p", { className: "hint" }, escapeControls(row.place)),
      element("p", {}, sides.join(" ")));
  }
}

/** @param {Change} row */
function selectionOf(row) {
  return row.place ? `${row.name} at ${row.place}` : row.name;
}
