// The panel of the selected row: its histogram, its quantiles and its heaviest parts.

/**
 * The count of each bin from the first to the last that is used.
 * @param {Figures} figures
 */
function binsOf(figures) {
  const pairs = figures.length > BINS ? figures.slice(BINS) : [binOf(figures[MAX]), 1];
  const margin = Math.max(0, 6 - Math.floor((pairs[pairs.length - 2] - pairs[0]) / 2));
  const first = Math.max(0, pairs[0] - margin);
  /** @type {number[]} */
  const counts = new Array(pairs[pairs.length - 2] + margin - first + 1).fill(0);
  for (let i = 0; i < pairs.length; i += 2) counts[pairs[i] - first] = pairs[i + 1];
  return { first, counts };
}

/** @param {Figures} figures @param {string} noun what was counted */
function histogram(figures, noun) {
  const { first, counts } = binsOf(figures);
  const tallest = Math.max(...counts);
  const edge = (/** @type {number} */ index) => formatTime(binStart(first + index));
  const bars = counts.map((count, i) => {
    const bar = element("div", { title: `${counted(count, noun)} from ${edge(i)} to ${edge(i + 1)}` });
    bar.style.height = count ? `max(2px, ${(100 * count) / tallest}%)` : "0";
    return bar;
  });
  const ticks = [0, Math.round(counts.length / 2), counts.length].map((i) => element("span", {}, edge(i)));
  const quantiles = Object.entries({ min: MIN, p50: P50, p90: P90, p99: P99, max: MAX }).map(
    ([label, field]) =>
      element("div", {}, element("dt", {}, label), element("dd", {}, formatTime(figure(figures, field)))));
  return [
    element("h4", {}, `${counted(figures[COUNT], noun)} by duration`),
    element("div", { className: "bins" }, ...bars),
    element("div", { className: "axis hint" }, ...ticks),
    element("dl", { className: "quantiles" }, ...quantiles),
  ];
}

/**
 * What the row is made of, heaviest first.
 * @param {Row} row
 * @returns {Row[]}
 */
function partsOf(row) {
  if (row.members) return row.members;
  if (subsystemRows.includes(row)) return passRows.filter((pass) => pass.subsystem === row.name);
  /** @type {Row[]} */
  const parts = [];
  for (const [zone, figures] of row.cells ?? [])
    parts.push({ name: zoneLabels[zone], place: "", figures, subsystem: data.zones[zone][0] });
  for (const instance of row.zone ? instanceRows : []) {
    const cell = findCell(instance, row.zone);
    if (cell) parts.push({ name: instance.name, place: "", figures: cell[1] });
  }
  return parts.sort(heaviestFirst);
}

/** @param {Row} row */
function partList(row) {
  const parts = partsOf(row).slice(0, 4);
  if (!parts.length) return [];
  const rest = parts.reduce((left, part) => left - part.figures[SELF], row.figures[SELF]);
  if (rest > 0) parts.push({ name: "other", place: "", figures: [0, rest, rest] });
  const lines = parts.map((part) =>
    element("div", { className: "part", title: shorten(part.name) },
      element("span", {}, part.subsystem === undefined ? "" : swatch(part.subsystem), shorten(part.name)),
      element("span", {}, formatTime(part.figures[SELF]))));
  return [element("h4", {}, "Where its time went"), ...lines];
}

/** @param {Row | undefined} row */
function showDetail(row) {
  const panel = byId("detail");
  if (!row) return panel.replaceChildren();
  const time = row.figures[SELF];
  const facts = [`${formatTime(time)} self`, formatShare(time, allTime), shorten(row.place)];
  panel.replaceChildren(
    element("h3", {}, shorten(row.name, 5000)),
    element("p", { className: "hint" }, facts.filter(Boolean).join(" · ")));
  if (!row.members && !hasHistograms)
    panel.append(element("h4", {}, "No histogram: a CSV does not keep them"));
  else if (row.figures[COUNT])
    panel.append(...histogram(row.figures, !row.members ? "span" : row.isInstance ? "instance" : "part"));
  panel.append(...partList(row));
  if (row.cells)
    panel.append(element("button", { onclick: () => flame.reveal(row.name) }, "Show in flame graph"));
}
