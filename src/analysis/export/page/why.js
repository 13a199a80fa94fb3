// The panel of one instance, or of other work: what jlt why says of it.

const compilesOf = indexBy(() => data.compiles, (compile) => compile[0]);
const compilesNeededBy = indexBy(() => data.compiles, (compile) => compile[5]);
const compilesCalledAt = indexBy(() => data.compiles, ([, , , , , , file = 0, line = 0]) => placeOf(data.names[file], line));
const compilesBecauseOf = indexBy(() => data.compiles, (compile) => data.names[compile[8] ?? 0]);
const codeOf = indexBy(() => tuplesOf(data.code, 2), ([position]) => position);
const childrenOf = indexBy(() => allSubjects, (subject) => subject.parent);
const subjectsInvalidatedBy = indexBy(() => allSubjects, (subject) => subject.invalidatedBy);
const callSitesAt = indexBy(() => instanceRows.filter((subject) => subject.kind === "call"), (subject) => subject.place);
const costsOfSubject = indexBy(() => tuplesOf(data.fileCosts, 3), ([, position]) => position);

/** @param {Compile[]} compiles */
function subjectsCompiled(compiles) {
  return [...new Set(compiles.map(([position]) => allSubjects[position]))];
}

/** @param {Compile} compile */
function compileItem([, duration, irBefore, irAfter, reasonName, position = -1, file = 0, line = 0, detailName = 0]) {
  const item = element("li", {}, duration === null ? "Compiled." : `Compiled in ${formatTime(duration)}.`);
  if (reasonName !== undefined) {
    const reason = data.names[reasonName], detail = data.names[detailName], trigger = allSubjects[position];
    const place = placeOf(data.names[file], line), isCall = reason === "run-time dispatch";
    const site = isCall ? callSitesAt(place)[0] : undefined;
    item.append(" Reason: ", element("b", {}, reason));
    if (detail) item.append(reason === "invalidated" ? " by " : " ", causeLink(detail));
    if (trigger) item.append(isCall ? ", called by " : ", needed by ", subjectLink(trigger));
    if (place) item.append(", at ", site ? subjectLink(site, briefPlace(place)) : shorten(briefPlace(place)));
    item.append(".");
  }
  if (irBefore !== null) item.append(` IR: ${formatCount(irBefore)} instructions, ${formatCount(irAfter ?? 0)} after optimisation.`);
  return item;
}

/** @param {Subject} subject @returns {PanelContent} */
function compileFacts(subject) {
  const items = compilesOf(subject.position).map(compileItem), code = codeOf(subject.position);
  const more = subject.compileCount - items.length, facts = [];
  if (more > 0) items.push(element("li", {}, `And ${counted(more, "more compile")}.`));
  if (items.length) facts.push(element("ul", { className: "compiles" }, ...items));
  else if (subject.isInstance && data.compiles.length)
    facts.push(panelSentence("It has no compile of its own on record, as when it is only inferred or inlined."));
  if (!items.length && subject.invalidatedBy)
    facts.push(panelSentence("It was inferred again, invalidated by ", causeLink(subject.invalidatedBy), "."));
  if (subject.ownCode) facts.push(panelSentence("In your own code, it was reached from ", ownCodeLink(subject.ownCode), "."));
  if (code.length) {
    const bytes = counted(code.reduce((sum, [, size]) => sum + size, 0), "byte");
    facts.push(panelSentence(`Machine code: ${bytes}${code.length > 1 ? ` in ${counted(code.length, "function")}` : ""}.`));
  }
  return facts.length ? [element("h4", {}, "Why it was compiled"), ...facts] : [];
}

/** @param {string} ownCode "CALLER at PLACE" */
function ownCodeLink(ownCode) {
  const at = ownCode.indexOf(" at ");
  const subject = findSubject(ownCode.slice(0, at)) ?? callSitesAt(ownCode.slice(at + " at ".length))[0];
  return subject ? subjectLink(subject, ownCode) : shorten(ownCode);
}

/**
 * Follows the links of report/chain.h. The first cause comes first.
 * @param {Subject} subject
 */
function chainTo(subject) {
  /** @type {Set<Subject>} */
  const chain = new Set();
  /** @type {Subject | undefined} */
  let step = subject, headingFor = undefined;
  while (step && !chain.has(step)) {
    chain.add(step);
    if (headingFor && headingFor !== step) step = step.parent;
    else [step, headingFor] = [step.next, step.headingFor];
  }
  return [...chain].reverse();
}

/** @param {Subject} subject */
function chainList(subject) {
  const chain = chainTo(subject);
  return partList("Chain: each needed the next", "with callees", chain.length > 1 ? chain : [], (step) => {
    const notes = [briefPlace(step.place), step.reason + (step.calledAt ? ` at ${step.calledAt}` : "")];
    const time = step.isTimed ? formatTime(withCallees(step)) : "";
    return partLine(nameLink(subjectTarget(step), step.name), time, shorten(notes.filter(Boolean).join(" · ")));
  }, 20);
}

/** @param {Subject} subject @returns {PanelContent} */
function calleeLists(subject) {
  const isCallee = (/** @type {Subject} */ each) => each.isTimed && each.isCode && each.name !== subject.name;
  const callees = childrenOf(subject).filter(isCallee), below = [...childrenOf(subject)];
  /** @type {Map<string, number>} */
  const methods = new Map();
  for (const each of below) {
    for (const child of childrenOf(each)) below.push(child);
    if (isCallee(each)) methods.set(each.method, (methods.get(each.method) ?? 0) + each.figures[SELF]);
  }
  const direct = new Set(callees);
  const triggered = subjectsCompiled(compilesNeededBy(subject.position)).filter((each) => each !== subject && !direct.has(each));
  return [
    ...subjectList("Callees that it was the first to need", costliestWithCallees(callees)),
    ...subjectList("Other compiles that it caused", costliestWithCallees(triggered)),
    ...timeList("All that it pulled in, by method", methods, 0, (name) => nameLink({ sel: `method:${name}` }, name)),
  ];
}

/**
 * What a call site or a definition caused.
 * @param {Subject} subject
 * @returns {PanelContent}
 */
function effectList(subject) {
  if (subject.kind === "call") {
    const calls = compilesCalledAt(subject.place).filter((compile) => data.names[compile[4] ?? 0] === "run-time dispatch");
    return [...rowFigures("call_sites", subjectTarget(subject), "The calls that had to compile"),
      ...subjectList("Compiled for calls at this line", costliestWithCallees(subjectsCompiled(calls)))];
  }
  if (subject.kind !== "definition") return [];
  const cause = causeText(subject);
  const again = new Set([...subjectsCompiled(compilesBecauseOf(cause)), ...subjectsInvalidatedBy(cause)]);
  return [...rowFigures("invalidations", subjectTarget(subject), "The recompiles that it caused"),
    ...subjectList("What it invalidated", costliestWithCallees([...again]))];
}

/**
 * The files that spent most on some subjects.
 * @param {number[][]} costs as in data.fileCosts
 * @param {string} unit
 */
function payerList(costs, unit) {
  return partList("Files that paid most for it", unit, costs, ([file, , time]) =>
    partLine(nameLink({ sel: `file:${data.names[file]}` }, data.names[file]), formatTime(time)));
}

/** @param {Subject} subject @returns {PanelContent} */
function identityOf(subject) {
  const self = subject.figures[SELF], total = withCallees(subject), { method } = subject;
  const others = subjectsNamed(subject.name).filter((each) => each !== subject && each.isTimed);
  const count = new Set(subjectsOfMethod(method).map((each) => each.name)).size;
  return [
    panelSentence(subject.isTimed
      ? `Takes ${formatTime(self)} (${formatShare(self, allTime)})${total > self * 1.01 ? `, and ${formatTime(total)} with its callees` : ""}.`
      : "No time was spent on it in this recording."),
    subject.place && panelSentence(`Defined at ${shorten(subject.place, 1000)}.`),
    subject.package && panelSentence("It belongs to ", inlineLink("package", subject.package), "."),
    subject.isInstance && count
      ? panelSentence(count > 1 ? `One of ${counted(count, "specialisation")} of ` : "An instance of ", inlineLink("method", method), ".") : "",
    ...subjectList(subject.isInstance ? "Also defined elsewhere" : "The same at other places", others),
  ];
}

/** @param {Subject} subject @returns {PanelContent} */
function subjectPanel(subject) {
  const target = subjectTarget(subject);
  return [
    ...identityOf(subject),
    ...compileFacts(subject),
    ...effectList(subject),
    ...(subject.isCode ? [...chainList(subject), ...calleeLists(subject)] : []),
    ...payerList(costsOfSubject(subject.position), "self"),
    ...(subject.isInstance ? [...rowFigures("recompiled", target, "Recompiled"), ...rowFigures("repeated", target, "Repeated in several files")] : []),
    ...phasesAndPasses([subject]),
    ...spanHistogram(subject.figures),
    subject.isTimed ? element("button", { onclick: () => flame.reveal(subject) }, "Show in flame graph") : "",
  ];
}
