// Histograms of durations, with their quantiles.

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
 * Figures in which each row's self time counts as one span.
 * @param {Row[]} rows heaviest first
 */
function distributionOf(rows) {
  const times = rows.map((row) => row.figures[SELF]).reverse();
  const sum = times.reduce((a, b) => a + b);
  const ranked = [1, 0, 0.5, 0.9, 0.99].map((q) => times[Math.max(0, Math.ceil(q * times.length) - 1)]);
  const figures = [times.length, sum, sum, ...ranked];
  for (const bin of times.map(binOf)) {
    if (figures.length > BINS && figures[figures.length - 2] === bin) figures[figures.length - 1]++;
    else figures.push(bin, 1);
  }
  return figures;
}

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
