// The tables of jlt report, and what each of their rows stands for.

/**
 * What a row or a link selects. `at` tells namesakes apart, and `on` is the pass of a cell.
 * @typedef {{ sel: string, at?: string, on?: string }} Target
 *
 * @typedef {{ key: string, heading: string, values: (number | null)[], isText: boolean }} GridColumn
 *
 * @typedef {object} RankingSpec
 * @property {string} key its tab in the address
 * @property {string} [table] in data.tables, if that is not its key
 * @property {string} label
 * @property {string} noun
 * @property {string} [plural]
 * @property {string} kind of what its rows select, and the key of the column that names it
 * @property {string} [hint]
 * @property {Record<string, string>} [headings] of columns that a terminal has no room for; "" hides one
 * @property {(grid: Grid, row: number) => boolean} [keep]
 * @property {(grid: Grid, row: number) => Target} [target]
 * @property {number} [count] of what the report counts, where that is not the rows
 *
 * @typedef {{ index: number, name: string, place: string, searchText?: string }} RankedRow
 */

class Grid {
  /** @param {GridData} columns */
  constructor(columns = []) {
    /** @type {GridColumn[]} */
    this.columns = columns.map(([key, heading, values, areNames]) => ({ key, heading, values, isText: Boolean(areNames) }));
    this.byKey = new Map(this.columns.map((column) => [column.key, column]));
    this.rows = this.columns[0]?.values.map((_, row) => row) ?? [];
    // Its heading is the table's title, and no other text column's has a capital.
    this.labelColumn = this.columns.find((column) => column.isText && /^[A-Z]/.test(column.heading));
  }

  /** @param {number} row @param {string} key */
  number(row, key) {
    return this.byKey.get(key)?.values[row] ?? 0;
  }

  /** @param {number} row @param {string} key */
  text(row, key) {
    return data.names[this.number(row, key)];
  }

  /** @param {number} row */
  label(row) {
    return data.names[this.labelColumn?.values[row] ?? 0];
  }

  /**
   * Does the row stand for those that the table leaves out?
   * @param {number} row
   */
  isRest(row) {
    return row === this.rows.length - 1 && !this.text(row, "file").replace("[other]", "") &&
      this.columns.some(({ isText, values }) => isText && ["[other]", "[outside]"].includes(data.names[values[row] ?? 0]));
  }
}

/** @type {Map<string, Grid>} */
const reportGrids = new Map(Object.entries(data.tables).map(([key, columns]) => [key, new Grid(columns)]));

/** @param {string} key */
function gridOf(key) {
  return reportGrids.get(key) ?? new Grid();
}

/** @param {GridColumn} column @param {number} row */
function formatGridCell({ key, values, isText }, row) {
  const value = values[row];
  if (value === null) return "";
  if (isText) return data.names[value];
  if (key.endsWith("_ns")) return formatTime(value);
  if (key.endsWith("_bytes")) return formatBytes(value);
  return key === "share" ? formatShare(value, 1) : /pid$|^thread$/.test(key) ? String(value) : formatCount(value);
}

/** @param {Subject} subject @param {number} [zone] @returns {Target} */
function subjectTarget(subject, zone) {
  const at = subjectsNamed(subject.name).length > 1 ? subject.place : undefined;
  return { sel: `instance:${subject.name}`, at, on: zone ? zoneNames[zone] : undefined };
}

/**
 * The subject of a row that names an instance, with or without its place.
 * @param {Grid} grid @param {number} row
 */
function subjectOfRow(grid, row) {
  if (grid === reportGrids.get("instances")) return allSubjects[row];
  return findSubject(grid.text(row, "instance") || "[no instance]", placeOf(grid.text(row, "file"), grid.number(row, "line")));
}

/** @param {Grid} grid @param {number} row @returns {Target} */
function instanceTarget(grid, row) {
  const subject = subjectOfRow(grid, row);
  return subject ? subjectTarget(subject) : { sel: `instance:${grid.text(row, "instance")}` };
}

/** @param {Grid} grid @param {number} row */
function zoneOfRow(grid, row) {
  const name = grid.text(row, "zone");
  if (grid.byKey.has("subsystem")) return zoneIds.get(`${grid.text(row, "subsystem")}: ${name}`) ?? 0;
  const cells = subjectsNamed(grid.text(row, "instance")).flatMap((subject) => subject.cells);
  return cells.find(([zone, figures]) => data.zones[zone][1] === name && figures[SELF] === grid.number(row, "self_ns"))?.[0] ?? 0;
}

/** @param {Grid} grid @param {number} row @returns {Target} */
function cellTarget(grid, row) {
  const zone = zoneOfRow(grid, row);
  return { ...instanceTarget(grid, row), on: zone ? zoneNames[zone] : undefined };
}

/** @param {Grid} grid @param {number} row @returns {Target} */
function stepTarget(grid, row) {
  return { sel: `step:${grid.text(row, "step")}`, at: String(grid.number(row, "pid")) };
}

const MARKS_HINT = "[R] is mostly the same instances, compiled again in many files. [D] is mostly optimised and then discarded.";

/** @type {RankingSpec[]} */
const RANKING_SPECS = [
  { key: "open_blocks", label: "Still open", noun: "block", kind: "instance" },
  { key: "files", label: "Files", noun: "file", kind: "file" },
  { key: "headers", label: "Headers", noun: "header", kind: "header", headings: { mean_ns: "" },
    hint: "With their includes. The project's own come first, then the system headers that it includes, then the rest." },
  { key: "templates", label: "Templates", noun: "template", kind: "template",
    hint: "Those that the code asks for, with the templates that they need." },
  { key: "all_templates", label: "All templates", noun: "template", kind: "template", headings: { mean_ns: "" },
    hint: `Those that only pass the time on to others come last. ${MARKS_HINT}` },
  { key: "workers", label: "Precompiled", noun: "package", kind: "package", hint: "The chain that sets the wall time comes first." },
  { key: "packages", label: "Packages", noun: "package", kind: "package" },
  { key: "methods", label: "Methods", noun: "method", kind: "method",
    headings: { with_callees_ns: "with callees", instances: "instances", mean_ns: "", compiles: "", back_end_ns: "" },
    hint: data.fileCosts ? MARKS_HINT : "A + marks a method that is defined in several places.",
    keep: isMethodOfInstances },
  { key: "instances", label: "Instances", noun: "instance", kind: "instance", count: data.instanceCount,
    keep: (_, row) => allSubjects[row].isInstance },
  { key: "call_sites", label: "Call sites", noun: "call site", kind: "instance", hint: "Run-time dispatches that had to compile." },
  { key: "invalidations", label: "Invalidations", noun: "definition", kind: "instance", hint: "Definitions that caused recompiles." },
  { key: "recompiled", label: "Recompiled", noun: "instance", kind: "instance" },
  { key: "statements", label: "Statements", noun: "statement", kind: "instance" },
  { key: "repeated", label: "Repeated", noun: "instance", kind: "instance", hint: "Compiled in several files, with their callees." },
  { key: "discarded", label: "Discarded", noun: "method", kind: "method", hint: "Optimised, then thrown away." },
  { key: "other", table: "instances", label: "Other work", noun: "row", kind: "instance",
    hint: "Time that belongs to no instance.", keep: (_, row) => !allSubjects[row].isInstance },
  { key: "subsystems", label: "Subsystems", noun: "subsystem", kind: "subsystem" },
  { key: "passes", label: "Passes", noun: "pass", plural: "passes", kind: "pass",
    target: (grid, row) => ({ sel: `pass:${zoneNames[zoneOfRow(grid, row)]}` }) },
  { key: "cells", label: "Cells", noun: "cell", kind: "instance", target: cellTarget, hint: "One pass on one instance." },
  { key: "outliers", label: "Outliers", noun: "cell", kind: "instance", target: cellTarget,
    hint: "Passes that are out of line for an instance's IR size." },
  { key: "steps", label: "Steps", noun: "step", kind: "step", target: stepTarget },
  { key: "chain", label: "Waited on", noun: "step", kind: "step", target: stepTarget,
    hint: "The chain of steps that sets the wall time, in the order in which they ran." },
  { key: "processes", label: "Processes", noun: "process", plural: "processes", kind: "process",
    target: (grid, row) => ({ sel: `process:${grid.text(row, "command")}`, at: String(grid.number(row, "pid")) }) },
];

/** @param {Grid} grid @param {number} row */
function isMethodOfInstances(grid, row) {
  return Boolean(subjectsOfMethod(grid.text(row, "method"))[0]?.isInstance);
}

class Ranking {
  /** @param {RankingSpec} spec */
  constructor(spec) {
    const grid = gridOf(spec.table ?? spec.key);
    const kept = (/** @type {number} */ row) => !this.isRest(row) && (spec.keep?.(grid, row) ?? true);
    this.spec = spec;
    this.key = spec.key;
    this.grid = grid;
    this.isEmpty = !grid.rows.some(kept);
    /** The columns after the name. */
    this.columns = grid.columns
      .map((column) => ({ ...column, heading: column === grid.labelColumn ? "" : spec.headings?.[column.key] ?? column.heading }))
      .filter(({ heading, values }) => heading && values.some(Boolean));
    /** In the report's order. */
    this.rows = once(() => grid.rows.filter(kept).map((row) => this.describe(row)));
    this.rowsSelecting = indexBy(this.rows, (row) => this.target(row).sel);
  }

  /** @param {number} row */
  isRest(row) {
    return ["packages", "methods", "cells"].includes(this.key) && this.grid.isRest(row);
  }

  /** @param {number} index @returns {RankedRow} */
  describe(index) {
    const { grid } = this;
    const name = grid.labelColumn ? grid.label(index)
      : `${zoneLabels[zoneOfRow(grid, index)]} on ${grid.text(index, "instance") || "[no instance]"}`;
    return { index, name, place: placeOf(grid.text(index, "file"), grid.number(index, "line")) || grid.text(index, "file_1") };
  }

  /** @param {RankedRow} row @returns {Target} */
  target({ index }) {
    const { kind, target } = this.spec;
    if (target) return target(this.grid, index);
    return kind === "instance" ? instanceTarget(this.grid, index) : { sel: `${kind}:${this.grid.text(index, kind)}` };
  }

  /** @param {Target} wanted @returns {RankedRow | undefined} */
  find(wanted) {
    if (!wanted.sel.startsWith(`${this.spec.kind}:`)) return undefined;
    return this.rowsSelecting(wanted.sel).find((row) => {
      const { at, on } = this.target(row);
      return (on ?? "") === (wanted.on ?? "") && (!wanted.at || !at || at === wanted.at);
    });
  }
}

const rankings = RANKING_SPECS.map((spec) => new Ranking(spec)).filter((ranking) => !ranking.isEmpty);

/**
 * A subject's time with its callees, or with no nesting, its own.
 * @param {Subject} subject
 */
function withCallees(subject) {
  return gridOf("instances").number(subject.position, "with_callees_ns") || subject.figures[SELF];
}
