// What the panels are made of.

/** @typedef {(Node | string)[]} PanelContent */

/** @param {PanelContent} content */
function panelSentence(...content) {
  return element("p", {}, ...content);
}

/** @param {Node | string} name @param {string} figures @param {Node | string} [note] a second line */
function partLine(name, figures, note = "") {
  const line = element("div", { className: "part" }, element("div", { className: "part-name" }, name), element("span", {}, figures));
  return note ? element("div", {}, line, element("div", { className: "part-note hint" }, note)) : line;
}

/**
 * The first few items under a title, and a button for more.
 * @template Item
 * @param {string} title
 * @param {string} unit what the figures are
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} lineOf
 * @returns {PanelContent}
 */
function partList(title, unit, items, lineOf, first = 6) {
  const MORE = 50;
  if (!items.length) return [];
  const list = element("div"), more = element("button", { className: "more" });
  const extend = (/** @type {number} */ count) => {
    list.append(...items.slice(list.children.length, list.children.length + count).map(lineOf));
    const left = items.length - list.children.length;
    more.textContent = `${formatCount(left)} more`;
    more.hidden = !left;
  };
  more.onclick = () => extend(MORE);
  extend(first);
  return [element("div", { className: "parts" }, element("h4", {}, title, element("span", { className: "hint" }, unit)), list, more)];
}

/**
 * Namesakes get their places.
 * @param {Subject} subject @param {string} figures @param {number} [zone]
 * @param {string} [known] a start of the name that the reader has just seen
 */
function subjectLine(subject, figures, zone, known = "") {
  const target = subjectTarget(subject, zone), link = nameLink(target, subject.name), start = link.querySelector("span");
  if (known && known !== subject.name && start?.textContent?.startsWith(known))
    start.textContent = `…${start.textContent.slice(known.length)}`;
  return partLine(link, figures, shorten(briefPlace(target.at ?? "")));
}

/** @param {string} title @param {Subject[]} subjects @param {string} [known] */
function subjectList(title, subjects, known) {
  const nests = gridOf("instances").number(0, "with_callees_ns") > 0;
  return partList(title, nests ? "self · with callees" : "self", subjects, (subject) =>
    subjectLine(subject, formatTime(subject.figures[SELF]) + (nests ? ` · ${formatTime(withCallees(subject))}` : ""), undefined, known));
}

/** @param {Subject[]} subjects */
function costliestWithCallees(subjects) {
  return sortedBy(subjects, withCallees, false);
}

/**
 * @param {string} title
 * @param {Iterable<[string, number]>} times by name
 * @param {number} whole what they add up to, with those that the page lacks
 * @param {(name: string) => Node} linkOf
 */
function timeList(title, times, whole, linkOf) {
  /** @type {[string | undefined, number][]} */
  const items = sortedBy([...times], ([, time]) => time, false);
  const rest = items.reduce((left, [, time]) => left - time, whole);
  if (rest > 0) items.push([undefined, rest]);
  return partList(title, "self", items, ([name, time]) => partLine(name === undefined ? "other" : linkOf(name), formatTime(time)));
}

/** @param {string} subsystem @param {Node} link */
function withSwatch(subsystem, link) {
  return element("div", { className: "swatched" }, swatch(subsystem), link);
}

/**
 * Where the time of some subjects went. The passes of a single one link to its cells.
 * @param {Subject[]} subjects
 */
function phasesAndPasses(subjects) {
  const whole = subjects.reduce((sum, subject) => sum + subject.figures[SELF], 0);
  /** @type {Map<string, number>} */
  const passes = new Map();
  for (const { cells } of subjects)
    for (const [zone, figures] of cells) passes.set(zoneNames[zone], (passes.get(zoneNames[zone]) ?? 0) + figures[SELF]);
  return [
    ...timeList("Its phases", subsystemTimes(subjects), whole, (name) => withSwatch(name, nameLink({ sel: `subsystem:${name}` }, name))),
    ...timeList("Its passes", passes, whole, (name) => {
      const zone = zoneIds.get(name) ?? 0;
      const target = subjects.length > 1 ? { sel: `pass:${name}` } : subjectTarget(subjects[0], zone);
      return withSwatch(data.zones[zone][0], nameLink(target, zoneLabels[zone]));
    }),
  ];
}

/** @param {Figures} figures @returns {PanelContent} */
function spanHistogram(figures) {
  if (!hasHistograms) return [element("h4", {}, "No histogram: a CSV does not keep them")];
  return figures[COUNT] ? histogram(figures, "span") : [];
}

/**
 * All the figures of a ranking's row, with those that its table has no room for.
 * @param {string} key of the ranking
 * @param {Target} target
 * @param {string} [title]
 * @returns {PanelContent} nothing if it has no such row
 */
function rowFigures(key, target, title) {
  const ranking = rankings.find((each) => each.key === key), row = ranking?.find(target);
  if (!ranking || !row) return [];
  const figures = ranking.grid.columns.flatMap((column) => {
    if (column.isText || !column.values[row.index] || /^(line|file_\d_ns|heaviest_include_ns)$/.test(column.key)) return [];
    const label = column.heading || (column.key === "count" && key !== "files" ? "spans" : column.key.replace(/_ns$/, "").replaceAll("_", " "));
    return element("div", {}, element("dt", {}, label), element("dd", {}, formatGridCell(column, row.index)));
  });
  return [title ? element("h4", {}, title) : "", element("dl", { className: "figures" }, ...figures)];
}
