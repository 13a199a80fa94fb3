// The timeline's data, from page_timeline.c, as rows of bars. Times are nanoseconds from the start
// of an input: a recording, or a trace. Two inputs share no clock.

/**
 * @typedef {object} TimelineProcess
 * @property {string} label
 * @property {number} pid
 * @property {number} start
 * @property {number} length
 * @property {string} [file] its row among the files of a build
 * @property {string} [package] the one that it precompiled
 * @property {number} [work] of a build's step: the time in which none of its children ran
 * @property {number} [waitedOn] how much of that the build waited on
 * @property {number} [chainStep] a precompile's place in the chain, or 0
 * @property {number} [pastLimit]
 * @property {number} [firstSpan] the start of its first span, from which its tracks count
 * @property {[id: number, name: string][]} [threads]
 * @property {number[][]} [tracks] each has a thread and whether its blocks never ended. Then each bar
 *   has start, length, depth, and either 0, zone and subject, or a number of merged spans and their work.
 *
 * @typedef {{ path: string, processes: TimelineProcess[] }} TimelineInput
 *
 * @typedef {object} TimelineData
 * @property {number} grain spans shorter than this are merged
 * @property {TimelineInput[]} inputs
 * @property {[subsystem: string, zone: string, waits: number][]} zones
 *
 * @typedef {object} TimelineBar a process, a span, or merged spans
 * @property {number} start
 * @property {number} end
 * @property {TimelineProcess} [process]
 * @property {TimelineData["zones"][number]} [zone]
 * @property {number} [subject] its id, or 0
 * @property {boolean} [inherits] its parent has the same subject
 * @property {boolean} [isOpen]
 * @property {number} [merged]
 * @property {number} [work]
 * @property {string} [row] its thread and depth
 *
 * @typedef {{ title?: string, bars: TimelineBar[] }} TimelineRow its bars are in order and do not overlap
 */

/**
 * The index of the first bar that ends after `time`.
 * @param {TimelineBar[]} bars @param {number} time
 */
function firstBarAfter(bars, time) {
  let low = 0;
  for (let high = bars.length; low < high;) {
    const middle = (low + high) >> 1;
    if (bars[middle].end > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * The index of the bar at `time`, or else of the nearest.
 * @param {TimelineBar[]} bars @param {number} time
 */
function nearestBar(bars, time) {
  const next = firstBarAfter(bars, time);
  return next === bars.length || (next && time - bars[next - 1].end < bars[next].start - time) ? next - 1 : next;
}

/**
 * Each process takes the first lane that is free.
 * @param {TimelineProcess[]} processes
 */
function packLanes(processes) {
  /** @type {TimelineRow[]} */
  const lanes = [];
  for (const process of [...processes].sort((a, b) => a.start - b.start || b.length - a.length)) {
    const bar = { start: process.start, end: process.start + process.length, process };
    const lane = lanes.find(({ bars }) => bars[bars.length - 1].end <= bar.start);
    if (lane) lane.bars.push(bar);
    else lanes.push({ bars: [bar] });
  }
  return lanes;
}

/**
 * Does it mostly wait for its children, as make or a compiler's driver does?
 * @param {TimelineProcess} process
 */
function isDriver(process) {
  return process.work !== undefined && process.work < process.length / 2;
}

/**
 * The rows of the overview. Drivers lie apart, so that the lanes above are the build's jobs.
 * @param {TimelineInput} input
 * @returns {TimelineRow[]}
 */
function processRows({ processes }) {
  const drivers = processes.filter(isDriver);
  const title = { title: "Processes that mostly wait for others", bars: [] };
  return [...packLanes(processes.filter((each) => !isDriver(each))), ...(drivers.length ? [title] : []), ...packLanes(drivers)];
}

/**
 * Calls `visit` with each bar of a process.
 * @param {TimelineData} timeline @param {TimelineProcess} process
 * @param {(bar: TimelineBar, thread: number, depth: number) => void} visit
 */
function eachSpanBar(timeline, { tracks = [], firstSpan = 0 }, visit) {
  for (const track of tracks) {
    for (let at = 2; at < track.length;) {
      const start = firstSpan + track[at++], end = start + track[at++], depth = track[at++], merged = track[at++];
      visit(merged ? { start, end, merged, work: track[at++] }
        : { start, end, zone: timeline.zones[track[at++]], subject: track[at++], isOpen: track[1] > 0 },
      track[0], depth);
    }
  }
}

/**
 * The threads that have spans, each with a row for each depth.
 * @param {TimelineData} timeline @param {TimelineProcess} process
 */
function readThreads(timeline, process) {
  /** @type {Map<number, TimelineRow[]>} */
  const threads = new Map(), names = new Map(process.threads);
  eachSpanBar(timeline, process, (bar, thread, depth) => {
    const rows = threads.get(thread) ?? [];
    threads.set(thread, rows);
    while (rows.length <= depth) rows.push({ bars: [] });
    bar.row = `${thread}.${depth}`;
    rows[depth].bars.push(bar);
  });
  for (const rows of threads.values())
    for (let depth = 1; depth < rows.length; depth++) {
      const above = rows[depth - 1].bars;
      for (const bar of rows[depth].bars) bar.inherits = above[firstBarAfter(above, bar.start)]?.subject === bar.subject;
    }
  return [...threads].sort(([a], [b]) => a - b)
    .map(([id, rows]) => ({ name: `thread ${id}${names.get(id) ? ` (${names.get(id)})` : ""}`, rows }));
}

/**
 * Where an input ends, and how many of its spans are merged.
 * @param {TimelineData} timeline @param {TimelineInput} input
 */
function measureInput(timeline, input) {
  let end = 1, spans = 0, merged = 0;
  for (const process of input.processes) {
    end = Math.max(end, process.start + process.length);
    eachSpanBar(timeline, process, (bar) => {
      end = Math.max(end, bar.end);
      spans += bar.merged ?? 1;
      merged += bar.merged ?? 0;
    });
  }
  return { end, spans, merged };
}

const subjectsWithId = indexBy(() => allSubjects, (subject) => subject.id);

/**
 * The row of the rankings that a span worked on.
 * @param {TimelineBar} bar
 * @returns {Subject | undefined}
 */
function subjectOfBar({ subject }) {
  return subject ? subjectsWithId(subject)[0] : undefined;
}

/** @param {TimelineBar} bar */
function subjectNameOf(bar) {
  return shorten(subjectOfBar(bar)?.name ?? "");
}
