// The head of the page, and the start of its views.

/**
 * Names the first of the runs, and counts the others.
 * @param {Run[]} runs
 */
function nameRuns(runs) {
  const files = new Set(runs.map((run) => run.file)).size;
  return shorten(runs[0].path, 80) + (files > 1 ? ` and ${formatCount(files - 1)} more` : "");
}

/** What the figures lack, in sentences. */
function caveats() {
  /** @type {[(run: Run) => unknown, string][]} */
  const kinds = [
    [(run) => run.isCsv, "a CSV has no nesting or histograms. Record with --profile to get them."],
    [(run) => run.pastLimit, "past its size limit. The sums are whole; later spans are under [nesting unknown]."],
    [(run) => run.openBlocks, "blocks were still open, and their own time is not counted. jlt report lists them."],
  ];
  const found = kinds.flatMap(([test, text]) => {
    const runs = data.runs.filter(test);
    return runs.length ? [`${nameRuns(runs)}: ${text}`] : [];
  });
  const MOST_LOSSES = 10;
  const losses = data.missing.slice(0, MOST_LOSSES).map(([path, cause]) => `${shorten(path, 80)}: ${shorten(cause, 400)}.`);
  if (data.missing.length > MOST_LOSSES) losses.push(`And ${counted(data.missing.length - MOST_LOSSES, "more loss", "more losses")}.`);
  found.unshift(...(data.stuck ? [data.stuck] : []), ...losses);
  if (data.cellsLeftOut)
    found.push(`To stay quick, the page shows ${counted(data.cellsLeftOut, "light cell")} only as "other".`);
  if (data.nodesLeftOut)
    found.push(`To stay quick, the flame graph leaves out ${counted(data.nodesLeftOut, "narrow frame")}.`);
  return found;
}

function showHead() {
  const instances = instanceRows.filter((row) => row.isInstance);
  document.title = `Compile time of ${nameRuns(data.runs)}`;
  byId("source").textContent = `of ${nameRuns(data.runs)}`;
  byId("totals").textContent = `${formatTime(allTime)} of thread time in ` +
    `${counted(instances.length, "instance")} and ${counted(passRows.length, "pass", "passes")}` +
    (data.waiting ? `, not counting ${formatTime(data.waiting)} of waiting` : "");
  byId("caveats").append(...caveats().map((text) => element("li", {}, text)));
  const parts = subsystemRows.slice(0, HUES.length).map((row) => ({ name: row.subsystem, time: row.figures[SELF] }));
  const rest = parts.reduce((left, part) => left - part.time, allTime);
  if (rest > 0) parts.push({ name: undefined, time: rest });
  for (const { name, time } of parts) {
    byId("breakdown").append(segment(name, time, allTime));
    byId("legend").append(element("li", {}, swatch(name), `${shorten(name ?? "other", 40)} `,
      element("b", {}, formatShare(time, allTime)), element("span", { className: "hint" }, ` ${formatTime(time)}`)));
  }
}

function showFacts() {
  for (const run of data.runs) {
    if (run.pid && !run.facts.length) continue;
    byId("about").append(element("h4", {}, run.pid ? `${run.path}, process ${run.pid}` : run.path));
    for (const [key, value] of run.facts)
      byId("about").append(element("p", {}, `${shorten(key)}: ${shorten(value, 5000)}`));
  }
}

showHead();
byId("about").addEventListener("toggle", showFacts, { once: true });
const tables = new Tables(), heatMap = new HeatMap(), flame = new Flame("flame", readFrames(), blockLook);
if (data.calls) showCalls(data.calls);

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
searchBox.oninput = () => {
  tables.search(searchBox.value);
  address.adjust({ q: searchBox.value });
};
