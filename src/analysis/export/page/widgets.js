// What the views share. Names reach the page only as text nodes and attribute values.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Rounds a tie to the even digit, as the terminal's printf does. toFixed would round it up.
 * @param {number} value @param {number} decimals
 */
function withDecimals(value, decimals) {
  const isTie = (value * 2 ** (decimals + 1)) % 2 === 1, scale = 10 ** decimals;
  return (isTie ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(decimals);
}

/** @param {number} amount @param {string[]} units */
function inThousands(amount, units) {
  let unit = 0;
  for (; amount >= 999.5 && unit < 3; unit++) amount /= 1000;
  return `${withDecimals(amount, !unit || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2)} ${units[unit]}`;
}

/** @param {number} ns */
function formatTime(ns) {
  return inThousands(ns, ["ns", "µs", "ms", "s"]);
}

/** @param {number} bytes */
function formatBytes(bytes) {
  return inThousands(bytes, ["B", "kB", "MB", "GB"]);
}

/** @param {number} part @param {number} whole */
function formatShare(part, whole) {
  return `${withDecimals(whole ? (100 * part) / whole : 0, 1)}%`;
}

const formatCount = new Intl.NumberFormat("en").format;

/** @param {number} count @param {string} noun */
function counted(count, noun, plural = `${noun}s`) {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/**
 * Shows a long list a page at a time, so that the document stays small.
 * @template Item
 */
class Pager {
  /** @param {HTMLElement} host @param {number} size @param {(rows: Item[]) => void} draw */
  constructor(host, size, draw) {
    this.size = size;
    this.draw = draw;
    this.first = 0;
    this.emptyText = "Nothing matches";
    /** What it counts, where a reader could take that for something else. */
    this.noun = "";
    /** The key of the address that holds the page's number, if one does. Its watcher calls `showAddressed`. */
    this.key = "";
    /** @type {Item[]} */
    this.rows = [];
    this.label = element("span");
    this.label.setAttribute("role", "status");
    this.back = element("button", { title: "Previous page", onclick: () => this.turn(-1) }, "‹");
    this.forward = element("button", { title: "Next page", onclick: () => this.turn(1) }, "›");
    host.append(this.label, this.back, this.forward);
  }

  /** @param {Item[]} rows */
  show(rows, first = 0) {
    const end = Math.min(rows.length, first + this.size);
    this.rows = rows;
    this.first = first;
    this.label.textContent = rows.length
      ? `${formatCount(first + 1)}–${formatCount(end)} of ${this.noun ? counted(rows.length, this.noun) : formatCount(rows.length)}`
      : this.emptyText;
    this.back.setAttribute("aria-disabled", String(first === 0));
    this.forward.setAttribute("aria-disabled", String(end === rows.length));
    this.draw(rows.slice(first, end));
  }

  /**
   * Shows the page that the address names, or the nearest that exists.
   * @param {Item[]} rows
   */
  showAddressed(rows) {
    const page = Math.min(parseInt(address.get(this.key)) || 1, Math.ceil(rows.length / this.size));
    this.show(rows, Math.max(0, page - 1) * this.size);
  }

  /**
   * Says whether there was such a page.
   * @param {number} pages
   */
  turn(pages) {
    const first = this.first + pages * this.size;
    const exists = first >= 0 && first < this.rows.length;
    if (exists && this.key) address.go({ [this.key]: first ? String(first / this.size + 1) : "" });
    else if (exists) this.show(this.rows, first);
    return exists;
  }
}

/**
 * Makes `next` the one tab stop inside `host`.
 * @param {HTMLElement} host
 * @param {HTMLElement} next
 */
function setTabStop(host, next) {
  host.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  next.tabIndex = 0;
}

/**
 * Arrow and page keys for a paged table whose rows, or cells, take the focus.
 * @param {HTMLTableSectionElement} body @param {{ size: number, turn: (pages: number) => boolean }} pager
 */
function addTableKeys(body, pager) {
  body.addEventListener("focusin", (event) => setTabStop(body, /** @type {HTMLElement} */ (event.target)));
  body.addEventListener("keydown", (event) => {
    if (event.altKey || event.metaKey) return; // with an arrow, the browser's Back and Forward
    const target = /** @type {HTMLElement} */ (event.target);
    let row = target.closest("tr")?.sectionRowIndex ?? 0;
    let column = target instanceof HTMLTableCellElement ? target.cellIndex : 0;
    switch (event.key) {
      case "ArrowDown": row = row + 1 < body.rows.length ? row + 1 : pager.turn(1) ? 0 : row; break;
      case "ArrowUp": row = row > 0 ? row - 1 : pager.turn(-1) ? pager.size - 1 : row; break;
      case "PageDown": pager.turn(1); break;
      case "PageUp": pager.turn(-1); break;
      case "ArrowLeft": column -= Number(column > 1); break;
      case "ArrowRight": column += Number(column > 0 && target.nextSibling !== null); break;
      case "Enter": event.preventDefault(); target.click(); return;
      default: return;
    }
    event.preventDefault();
    const line = body.rows[Math.min(row, body.rows.length - 1)];
    (column ? line.cells[column] : line).focus();
  });
}

/** @param {string} label @param {() => void} onclick */
function sortHeader(label, onclick, title = `Sort by ${label}`) {
  return element("th", { scope: "col" }, element("button", { onclick, title }, label));
}

/** @param {HTMLElement[]} headers @param {number} chosen @param {boolean} ascending */
function markSorted(headers, chosen, ascending) {
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[chosen].setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

/**
 * Buttons of which the address names the pressed one, by its label in lower case; or else the first.
 * Returns a function that gives its index.
 * @param {HTMLElement} host @param {string} key @param {string[]} labels
 * @param {ViewChanges} resets what a press changes besides
 */
function addAddressedChoices(host, key, labels, resets) {
  const values = labels.map((label, i) => (i ? label.toLowerCase() : ""));
  const chosen = () => Math.max(0, values.indexOf(address.get(key)));
  const buttons = labels.map((label, i) =>
    element("button", { onclick: () => address.go({ ...resets, [key]: values[i] }) }, label));
  host.append(...buttons);
  address.watch([key], () => buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === chosen()))));
  return chosen;
}

/**
 * A paged table in which one row is selected, at first the page's first.
 * @template T
 */
class RowTable {
  /**
   * @param {string} id of the table; that of its pager adds "-pager"
   * @param {number} size of a page
   * @param {(row: T) => HTMLElement[]} cellsOf
   * @param {(row: T | undefined) => void} showDetail
   */
  constructor(id, size, cellsOf, showDetail) {
    this.showDetail = showDetail;
    /** @type {HTMLElement[]} */
    this.headers = [];
    this.head = element("tr");
    this.body = element("tbody");
    byId(id).append(element("thead", {}, this.head), this.body);
    this.pager = new Pager(byId(`${id}-pager`), size, (/** @type {T[]} */ rows) => {
      this.body.replaceChildren(...rows.map((row) => {
        const line = element("tr", { tabIndex: -1 }, ...cellsOf(row));
        line.onfocus = line.onclick = () => this.select(row, line);
        return line;
      }));
      this.select(rows[0], this.body.rows[0]);
    });
    addTableKeys(this.body, this.pager);
  }

  /** @param {T | undefined} row @param {HTMLElement} [line] where the table shows it */
  select(row, line) {
    this.body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    line?.setAttribute("aria-current", "true");
    if (line) setTabStop(this.body, line);
    this.showDetail(row);
  }
}
