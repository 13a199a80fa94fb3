// The run-time profiler's section and its flame graph, from what page_calls.c writes.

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
 * @property {[type: string, bytes: number, count: number, routines: number][]} types
 * @property {[type: string, routine: number, bytes: number, count: number][]} allocations
 * @property {[cause: number, duration: number, sequence: number, start: number, retained: number,
 *     freed: number, thread: number][]} collections
 * @property {[name: string, total: number, compiling: number, collecting: number, start: number,
 *     id: number, parent: number][]} threads
 */

/** By jlt_routine_kind. */
const ROUTINE_KINDS = [
  { note: "time in no routine", color: "var(--plain)" },
  { note: "", color: "hsl(28 var(--tone))" },
  { note: "a native function", color: "hsl(150 var(--tone))" },
  { note: "compiles during calls", color: "hsl(215 var(--tone))" },
  { note: "collections", color: "hsl(315 var(--tone))" },
];

/**
 * Links to the panels of a frame's routine. The frame of a compile is named "[compiler] INSTANCE".
 * @param {Calls} calls @param {string} name @param {string} place
 */
function routineLinks(calls, name, place) {
  const namesakes = calls.routines.filter(([each]) => each === name);
  const nth = Math.max(0, namesakes.findIndex(([, file, line]) => placeOf(file, line) === place)) + 1;
  const links = compileLinks(name.replace(/^\[compiler\] /, ""), place);
  return namesakes.length ? [callLink(routineSelection(name, nth), "Show the routine"), ...links] : links;
}

/**
 * @param {Calls} calls @param {number[]} nodes @param {(value: number) => string} format
 * @returns {[FrameTree, FrameLook]}
 */
function readCallFrames(calls, nodes, format) {
  /** @type {FrameTree} */
  const tree = { all: [{ name: data.frames[0], zone: 0, total: 0, self: 0, children: [] }], parents: [0] };
  for (let at = 0; at < nodes.length; at += 5) {
    const [parent, name, zone, total, self] = nodes.slice(at, at + 5);
    const frame = { name: data.frames[name], position: data.frameSubjects[name], zone, total, self, children: [] };
    tree.all[parent].children.push(frame);
    tree.all.push(frame);
    tree.parents.push(parent);
    if (!parent) tree.all[0].total += total;
  }
  return [tree, ({ name, position = -1, zone, total, self }) => ({
    title: `${format(total)} (${formatShare(total, tree.all[0].total)})` +
      `${zone ? `, ${format(self)} exclusive` : ""} · ${shorten(name)}`,
    label: shorten(name),
    color: ROUTINE_KINDS[zone].color,
    links: () => routineLinks(calls, name, allSubjects[position]?.place ?? ""),
  })];
}

/** @param {Calls} calls */
function showCallFlame(calls) {
  const chosen = addAddressedChoices(byId("calls-measures"), "calls-measure", ["Time", "Allocated bytes"],
    { "calls-flame-zoom": "" });
  /** @type {Flame | undefined} */
  let graph;
  address.watch(["calls-measure"], () => {
    const frames = chosen()
      ? readCallFrames(calls, data.byteNodes ?? [], formatBytes)
      : readCallFrames(calls, data.runNodes ?? [], formatTime);
    if (graph) graph.replace(...frames);
    else graph = new Flame("calls-flame", ...frames);
  });
}

/** @param {Calls} calls */
function showCalls(calls) {
  const cost = ` The profiler's own cost is ${(calls.callCost / 1000).toFixed(1)} ns per call, about ` +
    `${formatShare(calls.overhead, calls.total)} of that time.`;
  byId("calls-section").hidden = false;
  byId("totals").append(". ", address.link({}, "Run time and allocations", "calls-section"));
  byId("calls-totals").textContent = `${formatTime(calls.total)} of thread time, of which ` +
    `${formatTime(calls.compiling)} compiling and ${formatTime(calls.collecting)} in ` +
    `${counted(calls.collections.length, "collection")}.${calls.callCost ? cost : ""}`;
  new CallTables(calls, new CallPanel(calls));
  showCallFlame(calls);
}
