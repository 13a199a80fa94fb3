// The data that page_data.c writes, and the rows that the views show. Times are nanoseconds.

/**
 * count, total, self, max. With histograms and several spans: then min, p50, p90, p99, and pairs of
 * a bin and its count.
 * @typedef {number[]} Figures
 *
 * @typedef {object} Run
 * @property {string} path
 * @property {number} file
 * @property {number} pid
 * @property {number} isCsv
 * @property {number} pastLimit
 * @property {number} openBlocks
 * @property {[key: string, value: string][]} facts
 *
 * @typedef {[zone: number, figures: Figures]} Cell
 *
 * @typedef {object} PageData
 * @property {Run[]} runs
 * @property {string} stuck
 * @property {[path: string, cause: string][]} missing
 * @property {[subsystem: string, name: string][]} zones
 * @property {[subsystem: string, name: string, figures: Figures][]} subsystems
 * @property {[subsystem: string, name: string, figures: Figures][]} passes
 * @property {[string, string, string, number, Figures, Cell[], number][]} instances
 *     name, method, file, line, the sum of all cells, and the cells that the page has
 * @property {number} waiting the time in WAITING, which no row or frame holds
 * @property {number} cellsLeftOut
 * @property {string[]} frames
 * @property {number[]} nodes five numbers each, from node 1: parent, frame, zone, total, self
 * @property {number} nodesLeftOut
 * @property {Calls} [calls] of an instrumented run; calls.js describes it
 * @property {number[]} [runNodes] its time, as `nodes` but with a kind of routine for the zone
 * @property {number[]} [byteNodes] the same for the bytes that it allocated
 *
 * @typedef {object} Row
 * @property {string} name
 * @property {string} place a file and line, or what else tells it from its namesakes
 * @property {Figures} figures
 * @property {string} [subsystem] of a row that has just one
 * @property {number} [zone] of a pass
 * @property {string} [method] of an instance
 * @property {number} [isInstance] 0 for work on no instance, such as [collections]
 * @property {Cell[]} [cells] of an instance
 * @property {Row[]} [members] the instances of a method
 * @property {string} [searchText]
 */

const COUNT = 0, TOTAL = 1, SELF = 2, MAX = 3, MIN = 4, P50 = 5, P90 = 6, P99 = 7, BINS = 8;

/** @type {PageData} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const hasHistograms = !data.runs.some((run) => run.isCsv);

/**
 * A single span is its own minimum and quantiles.
 * @param {Figures} figures
 * @param {number} field
 */
function figure(figures, field) {
  return figures[field] ?? figures[MAX];
}

/** @param {Row} a @param {Row} b */
function heaviestFirst(a, b) {
  return b.figures[SELF] - a.figures[SELF];
}

/** @template T @param {() => T} make @returns {() => T} */
function once(make) {
  /** @type {T | undefined} */
  let value;
  return () => (value ??= make());
}

/** @type {Row[]} */
const subsystemRows = data.subsystems
  .map(([name, , figures]) => ({ name, place: "", figures, subsystem: name }))
  .sort(heaviestFirst);
const allTime = subsystemRows.reduce((sum, row) => sum + row.figures[SELF], 0);

/** A pass speaks for itself. A phase such as "pipeline" needs its subsystem. */
const zoneLabels = data.zones.map(([subsystem, name]) => (/^[A-Z]/.test(name) ? name : `${subsystem}: ${name}`));

const zoneIds = new Map(data.zones.map((zone, id) => [zone.join("\0"), id]));

/** @type {Row[]} */
const passRows = data.passes
  .map(([subsystem, name, figures]) => {
    const zone = zoneIds.get(`${subsystem}\0${name}`);
    return { name: zoneLabels[zone ?? 0], place: subsystem, figures, subsystem, zone };
  })
  .sort(heaviestFirst);

/** @type {Row[]} */
const instanceRows = data.instances
  .map(([name, method, file, line, figures, cells, isInstance]) => {
    return { name, method, place: file && line ? `${file}:${line}` : file, figures, cells, isInstance };
  })
  .sort(heaviestFirst);

/**
 * Four bins to each power of two, as histogram.h has 64 buckets.
 * @param {number} ns
 */
function binOf(ns) {
  const shift = Math.max(0, Math.floor(Math.log2(ns)) - 6);
  return 4 * shift + Math.floor(ns / 2 ** shift / 16);
}

/** @param {number} bin */
function binStart(bin) {
  return bin < 8 ? 16 * bin : (64 + 16 * (bin % 4)) * 2 ** (Math.floor(bin / 4) - 1);
}

/**
 * A method's figures describe its instances.
 * @param {Row[]} members heaviest first
 */
function methodFigures(members) {
  const times = members.map((row) => row.figures[SELF]).reverse();
  const sum = times.reduce((a, b) => a + b);
  const ranked = [1, 0, 0.5, 0.9, 0.99].map((q) => times[Math.max(0, Math.ceil(q * times.length) - 1)]);
  const figures = [times.length, sum, sum, ...ranked];
  for (const bin of times.map(binOf)) {
    if (figures.length > BINS && figures[figures.length - 2] === bin) figures[figures.length - 1]++;
    else figures.push(bin, 1);
  }
  return figures;
}

const methodRows = once(() => {
  /** @type {Map<string, Row[]>} */
  const methods = new Map();
  for (const row of instanceRows) {
    const name = row.method || row.name;
    if (!methods.get(name)?.push(row)) methods.set(name, [row]);
  }
  return Array.from(methods, /** @returns {Row} */ ([name, members]) => {
    const place = members.every((row) => row.place === members[0].place) ? members[0].place : "";
    return { name, place, figures: methodFigures(members), members, isInstance: members[0].isInstance };
  }).sort(heaviestFirst);
});

/** @param {Row[]} rows @param {(row: Row) => number | string} key @param {boolean} ascending */
function sortedBy(rows, key, ascending) {
  const keys = rows.map(key), sign = ascending ? 1 : -1;
  return rows
    .map((_, index) => index)
    .sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0))
    .map((index) => rows[index]);
}

/** There are many of these, so the name is put together only when it is needed. */
class CellRow {
  /** @param {Row} instance @param {Cell} cell */
  constructor(instance, cell) {
    this.instance = instance;
    this.zoneId = cell[0];
    this.figures = cell[1];
  }
  get name() { return `${zoneLabels[this.zoneId]} on ${this.instance.name}`; }
  get place() { return this.instance.place; }
  get subsystem() { return data.zones[this.zoneId][0]; }
}

const cellRows = once(() => {
  /** @type {Row[]} */
  const rows = [];
  for (const row of instanceRows) for (const cell of row.cells ?? []) rows.push(new CellRow(row, cell));
  return sortedBy(rows, (row) => row.figures[SELF], false);
});

/** @param {Row} instance @param {number | undefined} zone */
function findCell(instance, zone) {
  return instance.cells?.find((cell) => cell[0] === zone);
}

/**
 * Self time by subsystem, as far as the page has the row's cells.
 * @param {Row} row
 */
function subsystemTimes(row) {
  if (row.subsystem !== undefined) return new Map([[row.subsystem, row.figures[SELF]]]);
  /** @type {Map<string, number>} */
  const times = new Map();
  for (const instance of row.members ?? [row]) {
    for (const [zone, figures] of instance.cells ?? []) {
      const subsystem = data.zones[zone][0];
      times.set(subsystem, (times.get(subsystem) ?? 0) + figures[SELF]);
    }
  }
  return times;
}

/**
 * The rows that hold every word of the query, in any case.
 * @param {Row[]} rows
 * @param {string} query
 */
function matching(rows, query) {
  const words = query.toLowerCase().split(" ").filter(Boolean);
  if (!words.length) return rows;
  return rows.filter((row) => {
    const text = (row.searchText ??= `${row.name} ${row.place}`.toLowerCase());
    return words.every((word) => text.includes(word));
  });
}
