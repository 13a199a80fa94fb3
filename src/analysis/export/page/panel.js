// The side panel, which shows whatever the address selects.

const subjectsOfPackage = indexBy(() => instanceRows, (subject) => subject.package);
const costsOfFile = indexBy(() => tuplesOf(data.fileCosts, 3), ([file]) => data.names[file]);
const headerOfSubject = new Map(tuplesOf(data.headerSubjects, 2).map(([position, name]) => [position, data.names[name]]));
const subjectsOfHeader = indexBy(() => [...headerOfSubject.keys()], (position) => headerOfSubject.get(position));
const chainsOfHeader = indexBy(() => data.includeChains ?? [], ([name]) => data.names[name]);
const includesOfHeader = indexBy(() => data.includes ?? [], ([name]) => data.names[name]);

/**
 * The files that paid for a row of a build's methods or templates.
 * @param {string} key of the ranking
 * @param {Target} target
 */
function payersOfRow(key, target) {
  const ranking = rankings.find((each) => each.key === key), row = ranking?.find(target);
  if (!ranking || !row) return [];
  const costs = [1, 2, 3].map((n) => [ranking.grid.number(row.index, `file_${n}`), -1, ranking.grid.number(row.index, `file_${n}_ns`)]);
  return payerList(costs.filter(([file]) => file), key === "methods" ? "self" : "time");
}

/** @param {Subject[]} members @returns {PanelContent} */
function placesOf(members) {
  const MOST = 8, places = [...new Set(members.map((subject) => subject.place))].filter(Boolean);
  const more = places.length > MOST ? ` and ${formatCount(places.length - MOST)} more` : "";
  const packages = [...new Set(members.map((subject) => subject.package))].filter(Boolean).slice(0, MOST);
  const shown = places.slice(0, MOST).map((place) => shorten(places.length > 1 ? briefPlace(place) : place, 1000));
  return [
    places.length ? panelSentence(`Defined at ${shown.join(", ")}${more}.`) : "",
    packages.length ? panelSentence("It belongs to ", ...packages.flatMap((name, i) => [i ? ", " : "", inlineLink("package", name)]), ".") : "",
  ];
}

/** @typedef {(name: string, target: Target) => PanelContent} PanelMaker it gives nothing for what the page lacks */

/** @type {PanelMaker} */
function methodPanel(name, target) {
  const members = subjectsOfMethod(name), isTemplate = rowFigures("all_templates", { sel: `template:${name}` }).length;
  if (!members.length) return [];
  return [
    ...rowFigures("methods", target),
    ...placesOf(members),
    isTemplate ? panelSentence("See also ", linkTo({ sel: `template:${name}` }, "what instantiating it takes"), ".") : "",
    ...payersOfRow("methods", target),
    ...subjectList("Its instances", members, name),
    ...histogram(distributionOf(members), members[0].isInstance ? "instance" : "part"),
    ...phasesAndPasses(members),
  ];
}

/** @type {PanelMaker} */
function templatePanel(name, target) {
  const figures = rowFigures("all_templates", target);
  return !figures.length ? [] : [
    ...figures,
    panelSentence("See also ", linkTo({ sel: `method:${name}` }, "all the time of its instances"), "."),
    ...payersOfRow("all_templates", target),
    ...subjectList("Its instances", costliestWithCallees(subjectsOfMethod(name)), name),
  ];
}

/** @type {PanelMaker} */
function packagePanel(name, target) {
  const members = name ? subjectsOfPackage(name) : [];
  return [
    ...rowFigures("packages", target),
    ...rowFigures("workers", target, "Precompiling it"),
    ...subjectList("Its instances", members.filter((subject) => subject.isInstance)),
    ...subjectList("Its loading, statements and definitions", members.filter((subject) => !subject.isInstance)),
    ...phasesAndPasses(members),
  ];
}

/** @type {PanelMaker} */
function passPanel(name, target) {
  const zone = zoneIds.get(name), pass = passRows.find((row) => row.zone === zone);
  if (!pass) return [];
  const timeOf = (/** @type {Subject} */ subject) => findCell(subject, zone)?.[1][SELF] ?? 0;
  return [
    ...rowFigures("passes", target),
    panelSentence("Part of ", inlineLink("subsystem", pass.place), "."),
    ...spanHistogram(pass.figures),
    ...partList("What it ran on", "self", sortedBy(instanceRows.filter(timeOf), timeOf, false), (subject) =>
      subjectLine(subject, formatTime(timeOf(subject)), zone)),
  ];
}

/** @type {PanelMaker} */
function subsystemPanel(name, target) {
  const subsystem = subsystemRows.find((row) => row.name === name);
  return !subsystem ? [] : [
    ...rowFigures("subsystems", target),
    ...spanHistogram(subsystem.figures),
    ...partList("Its passes", "self", passRows.filter((pass) => pass.subsystem === name), (pass) =>
      partLine(nameLink({ sel: `pass:${zoneNames[pass.zone ?? 0]}` }, pass.name), formatTime(pass.figures[SELF]))),
  ];
}

/** @param {Subject} subject @param {number} zone @param {Figures} figures @returns {PanelContent} */
function cellPanel(subject, zone, figures) {
  return [
    panelSentence(`Takes ${formatTime(figures[SELF])} (${formatShare(figures[SELF], allTime)}), which is `,
      `${formatShare(figures[SELF], subject.figures[SELF])} of `, subjectLink(subject), "."),
    panelSentence("See ", linkTo({ sel: `pass:${zoneNames[zone]}` }, shorten(zoneLabels[zone])), " on all instances."),
    ...rowFigures("outliers", subjectTarget(subject, zone), "Out of line for its IR size"),
    ...spanHistogram(figures),
  ];
}

/** @type {PanelMaker} */
function filePanel(name, target) {
  const costs = costsOfFile(name);
  // Of a wrapper and the header that it wraps, the costlier stands for both.
  const headers = costs.filter(([, position], i) => headerOfSubject.has(position) &&
    !costs.slice(Math.max(0, i - 50), i).some(([, other]) => headerOfSubject.get(other) === headerOfSubject.get(position)));
  return [
    ...rowFigures("files", target),
    ...partList("Its costliest headers", "with includes", headers.slice(0, 20), ([, position, time]) => {
      const header = headerOfSubject.get(position) ?? "";
      return partLine(nameLink({ sel: `header:${header}` }, header), formatTime(time));
    }),
    ...partList("Its costliest functions and templates", "self", costs.filter(([, position]) => !headerOfSubject.has(position)).slice(0, 20),
      ([, position, time]) => subjectLine(allSubjects[position], formatTime(time))),
  ];
}

/** @param {Grid} grid @param {number} row */
function includeChainLine(grid, row) {
  const chain = grid.text(row, "chain"), file = grid.text(row, "slowest_in");
  const headers = chain === "[source file]" ? ["a source file"] : grid.isRest(row) ? ["other"]
    : chain.split(" > ").flatMap((header, i) => [i ? " › " : "", inlineLink("header", header)]);
  const note = file && element("span", {}, "slowest in ", inlineLink("file", file));
  return partLine(element("span", { className: "wrapped" }, ...headers), includeFigures(grid, row), note);
}

/** @param {Grid} grid @param {number} row */
function includeFigures(grid, row) {
  const count = grid.number(row, "count");
  return (count ? `${formatCount(count)} × · ` : "") + formatTime(grid.number(row, "total_ns"));
}

/** @type {PanelMaker} */
function headerPanel(name, target) {
  const figures = rowFigures("headers", target), positions = [...subjectsOfHeader(name)].sort((a, b) => a - b);
  if (!figures.length) return [];
  const chains = new Grid(chainsOfHeader(name)[0]?.[1]), includes = new Grid(includesOfHeader(name)[0]?.[1]);
  const costs = sortedBy(positions.flatMap(costsOfSubject), ([, , time]) => time, false);
  return [
    ...figures,
    panelSentence(`It is ${shorten(allSubjects[positions[0]].place, 1000)}.`),
    ...partList("Included through", "time", chains.rows, (row) => includeChainLine(chains, row)),
    ...partList("Headers that it includes", "time", includes.rows, (row) => {
      const header = includes.text(row, "header");
      return partLine(includes.isRest(row) ? "other" : nameLink({ sel: `header:${header}` }, header), includeFigures(includes, row));
    }),
    ...payerList([...new Map(costs.reverse().map((cost) => [cost[0], cost])).values()].sort((a, b) => b[2] - a[2]), "with includes"),
  ];
}

/** @type {PanelMaker} */
function stepPanel(name, target) {
  const files = gridOf("files");
  const file = files.rows.map((row) => files.text(row, "file")).find((each) => name.endsWith(`/${each}`) || name.endsWith(` ${each}`));
  const figures = rowFigures("steps", target);
  return figures.length && file ? [...figures, panelSentence("It compiles ", inlineLink("file", file), ".")] : figures;
}

/** @type {Map<string, PanelMaker>} */
const PANEL_MAKERS = new Map(Object.entries({
  method: methodPanel, template: templatePanel, package: packagePanel, pass: passPanel, subsystem: subsystemPanel,
  file: filePanel, header: headerPanel, step: stepPanel,
  process: /** @type {PanelMaker} */ ((_, target) => rowFigures("processes", target)),
}));

/** @param {Target} target @returns {[kind: string, title: string, content: PanelContent]} */
function panelOf(target) {
  const [, kind = "", name = target.sel] = /^(\w+):(.*)$/s.exec(target.sel) ?? [];
  const subject = kind === "instance" ? findSubject(name, target.at) : undefined;
  if (!subject) return [kind, name, PANEL_MAKERS.get(kind)?.(name, target) ?? []];
  const cell = findCell(subject, zoneIds.get(target.on ?? "")), header = headerOfSubject.get(subject.position);
  if (cell) return ["cell", `${zoneLabels[cell[0]]} on ${name}`, cellPanel(subject, ...cell)];
  const asHeader = header === undefined ? [] : headerPanel(header, { sel: `header:${header}` });
  if (header !== undefined && asHeader.length) return ["header", header, asHeader];
  return [subject.kind === "other" ? "other work" : subject.kind, name, subjectPanel(subject)];
}

/** @param {Target | undefined} target */
function showPanel(target) {
  const panel = byId("detail"), shown = JSON.stringify([target?.sel, target?.at || "", target?.on || ""]);
  if (panel.dataset.shown === shown) return;
  panel.dataset.shown = shown;
  // The link that was followed goes with the old content.
  if (panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
  panel.scrollTop = 0;
  if (!target) return panel.replaceChildren();
  const [kind, title, content] = panelOf(target);
  panel.replaceChildren(element("p", { className: "kind hint" }, shorten(kind, 40)), element("h3", {}, wholeName(title)),
    ...(content.length ? content : [panelSentence("This page has no such thing. The link may be from another recording.")]));
}
