// The comparison that diff_page.c writes. Its rows come ranked and judged, as in the terminal.

/**
 * @typedef {[name: string, status: string, over: boolean, oldMean: number, newMean: number,
 *   oldLeast: number, newLeast: number, oldMost: number, newMost: number, p: number | null,
 *   file: string, line: number]} PackedChange
 *
 * @typedef {object} ChangeTable
 * @property {string} by
 * @property {string} plural
 * @property {string[]} counts sentences
 * @property {PackedChange[]} rows the largest change first
 * @property {[count: number, oldSum: number, newSum: number]} rest the rows that the page lacks
 *
 * @typedef {object} Comparison
 * @property {string[]} verdict the headline, then what qualifies it
 * @property {string[]} notes what the inputs lack
 * @property {string} by
 * @property {boolean} isTime
 * @property {PackedChange} total
 * @property {string[]} oldRuns
 * @property {string[]} newRuns
 * @property {ChangeTable[]} tables
 * @property {string[]} withoutNesting if it names a run, the fields below are absent
 * @property {string[]} names
 * @property {[parent: number, name: number, isSubject: number, oldTotal: number, newTotal: number][]} nodes
 * @property {number} framesLeftOut
 *
 * @typedef {ReturnType<typeof unpackChange>} Change
 */

/** @type {Comparison} */
const comparison = JSON.parse(byId("data").textContent ?? "");

/** @param {PackedChange} packed */
function unpackChange([name, status, over, before, after, oldLeast, newLeast, oldMost, newMost, p, file, line]) {
  const place = file && line ? `${file}:${line}` : file;
  return {
    name, status, over, before, after, p, place,
    change: after - before,
    least: [oldLeast, newLeast],
    most: [oldMost, newMost],
  };
}

const totalChange = unpackChange(comparison.total);
const hasNoise = totalChange.p !== null;

/** @param {number} amount */
function formatAmount(amount) {
  return comparison.isTime ? formatTime(amount) : formatCount(Math.round(100 * amount) / 100);
}

/** @param {number} change */
function signOf(change) {
  return change > 0 ? "+" : change < 0 ? "−" : "";
}

/** @param {number} change */
function formatChange(change) {
  return signOf(change) + formatAmount(Math.abs(change));
}

/** @param {number} before @param {number} after */
function formatGrowth(before, after) {
  return before ? signOf(after - before) + formatShare(Math.abs(after - before), before) : "";
}

/**
 * Buttons that set one key of the address. Returns the value that counts, which is always one of
 * the choices.
 * @param {HTMLElement} host
 * @param {string} key
 * @param {[value: string, label: string][]} choices
 * @param {string} usual what an absent or unknown value stands for
 * @param {ViewChanges} [resets]
 */
function drawSwitch(host, key, choices, usual, resets = {}) {
  const chosen = choices.some(([value]) => value === address.get(key)) ? address.get(key) : usual;
  const hadFocus = host.contains(document.activeElement);
  host.replaceChildren();
  for (const [value, label] of choices) {
    const onclick = () => address.go({ ...resets, [key]: value === usual ? "" : value });
    const button = host.appendChild(element("button", { onclick }, label));
    button.setAttribute("aria-pressed", String(value === chosen));
    if (hadFocus && value === chosen) button.focus();
  }
  return chosen;
}

/**
 * A mark inside a bar, between two fractions of its width.
 * @param {string} className @param {number} from @param {number} to
 */
function barMark(className, from, to) {
  const [left, right] = [Math.min(from, to), Math.max(from, to)].map((at) => Math.max(0, Math.min(1, at)));
  const mark = element("div", { className });
  Object.assign(mark.style, { left: `${100 * left}%`, width: `${100 * (right - left)}%` });
  return mark;
}
