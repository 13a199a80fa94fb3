// The head of the comparison's page, and the start of its views.

function drawVerdict() {
  const [headline, ...remarks] = comparison.verdict, { before, after, least, most } = totalChange;
  document.title = byId("verdict").textContent = headline;
  for (const line of [...remarks, ...comparison.notes]) byId("caveats").append(element("li", {}, line));
  const scale = Math.max(...most) || 1;
  [comparison.oldRuns, comparison.newRuns].forEach((runs, side) => {
    const mean = side ? after : before, paths = runs.join(", ");
    const bar = element("div", { className: "bar" }, barMark("amount", 0, mean / scale));
    if (runs.length > 1) bar.append(barMark("range", least[side] / scale, most[side] / scale));
    byId("sides").append(element("span", {}, side ? "New" : "Old"), element("b", {}, formatAmount(mean)), bar,
      element("span", { className: "hint", title: paths }, `${counted(runs.length, "run")}: ${paths}`));
  });
}

drawVerdict();
new ChangesView();
startChangeFlame();
// The table is in sight below the verdict, whose warnings a reader should not miss.
address.scrollOnArrival((key) =>
  (["widths", "flame-zoom"].includes(key) ? "diff-flame" : [...CHANGE_KEYS, "sel"].includes(key) ? "verdict" : undefined));
