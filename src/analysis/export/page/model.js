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
 * @typedef {number} Name an index into `names`; 0 is ""
 * @typedef {number} Position an index into `subjects`, or -1
 *
 * A jlt_grid, by column. One with no rows has no columns.
 * @typedef {[key: string, heading: string, values: (number | null)[], areNames: number][]} GridData
 *
 * @typedef {[name: Name, method: Name, file: Name, line: number, kind: Name, owner: Name,
 *     parent: Position, next: Position, headingFor: Position, reason: Name, calledAt: Name,
 *     ownCode: Name, invalidatedBy: Name, compiles: number, id: number]} SubjectFields
 *     report/chain.h explains next, headingFor, calledAt and ownCode. The timeline names a subject by its id.
 *
 * @typedef {[subject: Position, duration: number | null, irBefore: number | null, irAfter: number | null,
 *     reason?: Name, trigger?: Position, file?: Name, line?: number, detail?: Name]} Compile
 *
 * @typedef {object} Finding all but its text and advice are a jlt_evidence
 * @property {string} text
 * @property {string} advice
 * @property {string} table
 * @property {string} row
 * @property {Position} subject
 * @property {number} zone
 *
 * @typedef {object} PageData
 * @property {string[]} names
 * @property {Run[]} runs
 * @property {string} stuck
 * @property {[path: string, cause: string][]} missing
 * @property {number} whole the time in timed blocks
 * @property {number} waiting the time in WAITING, which no row or frame holds
 * @property {number} wall of Julia, or 0
 * @property {string} buildTotals a sentence, for the recording of a build
 * @property {string} contention
 * @property {number} instanceCount
 * @property {number} methodCount
 * @property {Finding[]} findings
 * @property {Record<string, GridData>} tables by their keys in the report's JSON
 * @property {SubjectFields[]} subjects the rows of the table of instances, then those with no time
 * @property {[sum: Figures, cells: Cell[]][]} figures of each subject with time
 * @property {number} cellsLeftOut
 * @property {Compile[]} compiles the first few of each subject
 * @property {number[]} code pairs of a Position and the bytes of one function
 * @property {number[]} [fileCosts] triples of a file's Name, a Position and a time, costliest first
 * @property {number[]} [headerSubjects] pairs of a Position and its header's Name
 * @property {[header: Name, table: GridData][]} [includeChains]
 * @property {[header: Name, table: GridData][]} [includes]
 * @property {[subsystem: string, name: string][]} zones
 * @property {[subsystem: string, name: string, figures: Figures][]} subsystems
 * @property {[subsystem: string, name: string, figures: Figures][]} passes
 * @property {Name[]} frameNames
 * @property {string[]} frames the same, looked up
 * @property {Position[]} frameSubjects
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
 * @property {Cell[]} [cells] of an instance
 * @property {string} [searchText]
 */

const COUNT = 0, TOTAL = 1, SELF = 2, MAX = 3, MIN = 4, P50 = 5, P90 = 6, P99 = 7, BINS = 8;

/** @type {PageData} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
data.frames = data.frameNames.map((name) => data.names[name]);
const allTime = data.whole;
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

/** A pass speaks for itself. A phase such as "pipeline" needs its subsystem. */
const zoneLabels = data.zones.map(([subsystem, name]) => (/^[A-Z]/.test(name) ? name : `${subsystem}: ${name}`));

/** As an address names them. */
const zoneNames = data.zones.map((zone) => zone.join(": "));
const zoneIds = new Map(zoneNames.map((name, id) => [name, id]));

/** @type {Row[]} */
const passRows = data.passes
  .map(([subsystem, name, figures]) => {
    const zone = zoneIds.get(`${subsystem}: ${name}`);
    return { name: zoneLabels[zone ?? 0], place: subsystem, figures, subsystem, zone };
  })
  .sort(heaviestFirst);

/** @param {string} file @param {number} line */
function placeOf(file, line) {
  return file && line ? `${file}:${line}` : file === "none" ? "" : file;
}

/** An instance, or whatever else time was spent on. */
class Subject {
  /** @param {SubjectFields} fields @param {number} position */
  constructor(fields, position) {
    this.fields = fields;
    this.position = position;
    this.name = data.names[fields[0]];
    this.place = placeOf(data.names[fields[2]], fields[3]);
    this.figures = data.figures[position]?.[0] ?? [0, 0, 0, 0];
    this.cells = data.figures[position]?.[1] ?? [];
  }
  get method() { return data.names[this.fields[1]]; }
  get kind() { return data.names[this.fields[4]]; }
  get isInstance() { return this.kind === "instance"; }
  get isCode() { return ["instance", "module", "header"].includes(this.kind); }
  get isTimed() { return this.position < data.figures.length; }
  get package() { return data.names[this.fields[5]]; }
  /** @returns {Subject | undefined} */
  get parent() { return allSubjects[this.fields[6]]; }
  /** @returns {Subject | undefined} */
  get next() { return allSubjects[this.fields[7]]; }
  /** @returns {Subject | undefined} */
  get headingFor() { return allSubjects[this.fields[8]]; }
  get reason() { return data.names[this.fields[9]]; }
  get calledAt() { return data.names[this.fields[10]]; }
  get ownCode() { return data.names[this.fields[11]]; }
  get invalidatedBy() { return data.names[this.fields[12]]; }
  get compileCount() { return this.fields[13]; }
  get id() { return this.fields[14]; }
}

/** @type {Subject[]} */
const allSubjects = data.subjects.map((fields, position) => new Subject(fields, position));
const instanceRows = allSubjects.slice(0, data.figures.length);

/**
 * A look-up of the items that have a key, in their order. It is built when it is first asked.
 * @template Item, Key
 * @param {() => Item[]} items
 * @param {(item: Item) => Key} keyOf
 * @returns {(key: Key) => Item[]}
 */
function indexBy(items, keyOf) {
  const index = once(() => {
    /** @type {Map<Key, Item[]>} */
    const groups = new Map();
    for (const item of items()) {
      const key = keyOf(item);
      if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
    return groups;
  });
  return (key) => index().get(key) ?? [];
}

/** @param {number[] | undefined} numbers @param {number} size */
function tuplesOf(numbers = [], size) {
  return Array.from({ length: numbers.length / size }, (_, i) => numbers.slice(i * size, (i + 1) * size));
}

const subjectsNamed = indexBy(() => allSubjects, (subject) => subject.name);
const subjectsOfMethod = indexBy(() => instanceRows, (subject) => subject.method);

/**
 * Of namesakes, the one at that place, or else the costliest.
 * @param {string} name
 * @returns {Subject | undefined}
 */
function findSubject(name, place = "") {
  const namesakes = subjectsNamed(name);
  return namesakes.find((subject) => place && subject.place === place) ?? namesakes[0];
}

/** @template Item @param {Item[]} rows @param {(row: Item) => number | string} key @param {boolean} ascending */
function sortedBy(rows, key, ascending) {
  const keys = rows.map(key), sign = ascending ? 1 : -1;
  return rows
    .map((_, index) => index)
    .sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0))
    .map((index) => rows[index]);
}

/** @param {Row} instance @param {number | undefined} zone */
function findCell(instance, zone) {
  return instance.cells?.find((cell) => cell[0] === zone);
}

/**
 * Self time by subsystem, as far as the page has their cells.
 * @param {Subject[]} subjects
 */
function subsystemTimes(subjects) {
  /** @type {Map<string, number>} */
  const times = new Map();
  for (const { cells } of subjects) {
    for (const [zone, figures] of cells) {
      const subsystem = data.zones[zone][0];
      times.set(subsystem, (times.get(subsystem) ?? 0) + figures[SELF]);
    }
  }
  return times;
}
