// The colours of the subsystems.

const HUES = [215, 28, 150, 280, 52, 350, 185, 95, 315, 250];

/** Past the hues, a deeper tone takes them in another order, so that none is like the heaviest. */
const subsystemColors = new Map(subsystemRows.map(({ name }, rank) => {
  const round = Math.floor(rank / HUES.length), hue = HUES[(rank + 4 * round) % HUES.length] + 7 * round;
  return [name, `hsl(${hue} var(${round ? "--deep-tone" : "--tone"}))`];
}));

/** @param {string | undefined} subsystem */
function colorOf(subsystem) {
  return (subsystem !== undefined && subsystemColors.get(subsystem)) || "var(--plain)";
}

/** @param {string | undefined} subsystem */
function swatch(subsystem) {
  const made = element("span", { className: "swatch" });
  made.style.background = colorOf(subsystem);
  return made;
}

/**
 * A piece of a stacked bar.
 * @param {string | undefined} subsystem
 * @param {number} ns
 * @param {number} full
 */
function segment(subsystem, ns, full) {
  const made = element("div", { title: `${shorten(subsystem ?? "other")}: ${formatTime(ns)}` });
  made.style.background = colorOf(subsystem);
  made.style.width = `${(100 * ns) / (full || 1)}%`;
  return made;
}
