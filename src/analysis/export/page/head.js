// What the page opens on: the totals, where the wall time went, and the findings.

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
    [(run) => run.openBlocks, "blocks were still open, and their own time is not counted. The tab Still open lists them."],
  ];
  const found = kinds.flatMap(([test, text]) => {
    const runs = data.runs.filter(test);
    return runs.length ? [`${nameRuns(runs)}: ${text}`] : [];
  });
  const MOST_LOSSES = 10;
  const losses = data.missing.slice(0, MOST_LOSSES).map(([path, cause]) => `${shorten(path, 80)}: ${shorten(cause, 400)}.`);
  if (data.missing.length > MOST_LOSSES) losses.push(`And ${counted(data.missing.length - MOST_LOSSES, "more loss", "more losses")}.`);
  found.unshift(...(data.stuck ? [data.stuck] : []), ...losses);
  if (data.contention) found.push(data.contention);
  return found;
}

/** What only the page leaves out. */
function pageLimits() {
  const found = [];
  if (data.cellsLeftOut)
    found.push(`To stay quick, the page shows ${counted(data.cellsLeftOut, "light cell")} only as "other".`);
  if (data.nodesLeftOut)
    found.push(`To stay quick, the flame graph leaves out ${counted(data.nodesLeftOut, "narrow frame")}.`);
  return found;
}

function showTotals() {
  document.title = `Compile time of ${nameRuns(data.runs)}`;
  byId("source").textContent = `of ${nameRuns(data.runs)}`;
  byId("totals").textContent = `${formatTime(allTime)} in timed blocks, ` +
    `${counted(data.instanceCount, "instance")} of ${counted(data.methodCount, "method")}` +
    (data.waiting ? `, not counting ${formatTime(data.waiting)} of waiting` : "");
  byId("caveats").append(...caveats().map((text) => element("li", {}, text)),
    ...pageLimits().map((text) => element("li", { className: "hint" }, text)));
}

function showSubsystems() {
  const parts = subsystemRows.slice(0, HUES.length).map((row) => ({ name: row.subsystem, time: row.figures[SELF] }));
  const rest = parts.reduce((left, part) => left - part.time, allTime);
  if (rest > 0) parts.push({ name: undefined, time: rest });
  for (const { name, time } of parts) {
    byId("breakdown").append(segment(name, time, allTime));
    byId("legend").append(element("li", {}, swatch(name), name === undefined ? "other" : linkTo({ sel: `subsystem:${name}` }, shorten(name, 40)), " ",
      element("b", {}, formatShare(time, allTime)), element("span", { className: "hint" }, ` ${formatTime(time)}`)));
  }
}

/** @param {Node | string} label @param {number} ns @param {number} share @param {number} widest share */
function barLine(label, ns, share, widest) {
  const bar = element("div");
  bar.style.width = `${(100 * share) / (widest || 1)}%`;
  return element("li", {}, element("div", {}, label), element("div", { className: "bar" }, bar),
    element("span", {}, formatTime(ns)), element("b", {}, formatShare(share, 1)));
}

/** @param {Grid} grid */
function showWall(grid) {
  const widest = Math.max(...grid.rows.map((row) => grid.number(row, "share")));
  byId("wall").append(element("h2", {}, `${formatTime(data.wall)} of wall time`),
    element("ul", { className: "bars" }, ...grid.rows.map((row) =>
      barLine(grid.label(row), grid.number(row, "wall_ns"), grid.number(row, "share"), widest))));
}

/** @param {Grid} slices @param {Grid} chain */
function showSteps(slices, chain) {
  const LINKS = 5;
  const most = Math.max(1, ...slices.rows.map((row) => slices.number(row, "steps")));
  const bars = slices.rows.map((row) => {
    const steps = slices.number(row, "steps");
    const bar = element("div", { title: `${steps.toFixed(1)} at work from ${formatTime(slices.number(row, "start_ns"))}` });
    bar.style.height = `${(100 * steps) / most}%`;
    return bar;
  });
  const end = formatTime(slices.number(slices.rows.length - 1, "end_ns"));
  const longest = sortedBy(chain.rows, (row) => chain.number(row, "chain_ns"), false).slice(0, LINKS);
  byId("wall").append(element("h2", {}, "The build"), element("p", { className: "hint" }, data.buildTotals),
    element("h4", {}, `Steps at work, up to ${most.toFixed(1)}`), element("div", { className: "bins" }, ...bars),
    element("div", { className: "axis hint" }, element("span", {}, "0"), element("span", {}, end)),
    element("h4", {}, address.link(openTab("chain"), "The build waited longest on", "tables")),
    element("ul", { className: "bars" }, ...longest.map((row) =>
      barLine(nameLink(stepTarget(chain, row), chain.text(row, "step")), chain.number(row, "chain_ns"),
        chain.number(row, "share"), chain.number(longest[0], "share")))));
}

/** A build's short tables of files, headers and templates. */
function showSummaries() {
  for (const [tab, kind, time] of [["files", "file", "total_ns"], ["headers", "header", "with_callees_ns"], ["templates", "template", "time_ns"]]) {
    const grid = gridOf(`top_${tab}`), rows = grid.rows.filter((row) => !grid.isRest(row));
    if (!rows.length) continue;
    const widest = Math.max(...rows.map((row) => grid.number(row, "share")));
    const lines = rows.map((row) => {
      const name = grid.text(row, kind), changes = { ...openTab(tab), page: "", sel: `${kind}:${name}` };
      return barLine(address.link(changes, fittedName(name), "tables"), grid.number(row, time), grid.number(row, "share"), widest);
    });
    byId("summaries").hidden = false;
    byId("summaries").append(element("div", { className: "card" },
      element("h2", {}, grid.labelColumn?.heading ?? ""), element("ul", { className: "bars" }, ...lines)));
  }
}

/**
 * The tab and the row that show what a finding says.
 * @param {Finding} finding
 * @returns {{ ranking: Ranking, target: Target | undefined } | undefined}
 */
function evidenceOf({ table, row, subject: position, zone }) {
  const ranking = rankings.find((each) => each.key === table), subject = allSubjects[position];
  if (!ranking) return undefined;
  if (!subject) return { ranking, target: row ? { sel: `${ranking.spec.kind}:${row}` } : undefined };
  if (table === "methods") return { ranking, target: { sel: `method:${subject.method}` } };
  return { ranking, target: subjectTarget(subject, table === "outliers" ? zone : undefined) };
}

function showFindings() {
  const items = data.findings.map((finding) => {
    const evidence = evidenceOf(finding);
    const link = evidence
      ? address.link({ ...openTab(evidence.ranking.key), page: "", ...evidence.target }, `Show in ${evidence.ranking.spec.label} ›`, "tables")
      : address.link({}, "Show in the wall time ›", "wall");
    return element("li", {}, element("p", {}, finding.text.replace(/(\d) ([num]?s)\b/g, "$1\u00a0$2"), " ", link), element("p", { className: "hint" }, finding.advice));
  });
  const none = element("p", { className: "hint" }, "Nothing stands out.");
  byId("findings").querySelector("ol")?.replaceWith(items.length ? element("ol", {}, ...items) : none);
}

function showFacts() {
  for (const run of data.runs) {
    if (run.pid && !run.facts.length) continue;
    byId("about").append(element("h4", {}, run.pid ? `${run.path}, process ${run.pid}` : run.path));
    for (const [key, value] of run.facts)
      byId("about").append(element("p", {}, `${shorten(key)}: ${shorten(value, 5000)}`));
  }
}

function showHead() {
  showTotals();
  showSubsystems();
  if (data.wall) showWall(gridOf("wall"));
  if (data.buildTotals) showSteps(gridOf("parallelism"), gridOf("chain"));
  byId("wall").hidden = !data.wall && !data.buildTotals;
  showFindings();
  showSummaries();
  byId("about").addEventListener("toggle", showFacts, { once: true });
}

/** A button for each section that the page has. A link to one would take the view out of the address. */
function showNavigation() {
  for (const section of document.querySelectorAll("main > section:not([hidden])")) {
    const label = section.getAttribute("aria-label") ?? section.querySelector("h2")?.textContent ?? "";
    byId("sections").append(element("button", { onclick: () => section.scrollIntoView() }, label));
  }
  const parts = [["timeline-", "timeline"], ["heat-", "heat-section"], ["flame-", "flame-section"],
    ["calls-flame-", "calls-flame-caption"], ["calls-measure", "calls-flame-caption"], ["calls-", "calls-section"]];
  address.scrollOnArrival((key) => (TABLE_KEYS.includes(key) ? "tables" : parts.find(([start]) => key.startsWith(start))?.[1]));
}
