// The panel of the run-time section: the routine, type or thread that `calls-sel` names.

/** The first page of a run-time table, and its first row. */
const CALLS_FROM_THE_TOP = { "calls-page": "", "calls-sel": "", "calls-row": "" };

/** @typedef {{ name: string, subject: string, weight: number, text: string }} CallPart */

/**
 * Namesakes are routine:NAME, routine2:NAME and so on.
 * @param {string} name @param {number} nth
 */
function routineSelection(name, nth) {
  return `routine${nth > 1 ? nth : ""}:${name}`;
}

/** @param {string} subject @param {Node | string} content */
function callLink(subject, content) {
  return address.link({ "calls-sel": subject, "calls-row": "" }, content, "calls-detail");
}

/**
 * A link to the panel of an instance's compile, if the page has one.
 * @param {string} name @param {string} place
 */
function compileLinks(name, place) {
  const subject = findSubject(name, place);
  return subject?.isInstance && subject.isTimed ? [linkTo(subjectTarget(subject), "Show its compile time")] : [];
}

/**
 * The heaviest of some callers, callees or allocations. The others are a search for `name` in `tab`.
 * @param {string} heading @param {CallPart[]} parts @param {string} tab @param {string} name
 */
function heaviestCallParts(heading, parts, tab, name) {
  const shown = parts.sort((a, b) => b.weight - a.weight).slice(0, 5).map((part) =>
    element("div", { className: "part" }, callLink(part.subject, fittedName(part.name)), element("span", {}, part.text)));
  if (parts.length > shown.length) {
    const all = { "calls-tab": tab, "calls-q": name, "calls-sort": "", "calls-page": "" };
    shown.push(element("div", {}, address.link(all, `and ${formatCount(parts.length - shown.length)} more`)));
  }
  return parts.length ? [element("h4", {}, heading), ...shown] : [];
}

/** @param {string} name @param {string} subject @param {number} bytes @param {number} count @returns {CallPart} */
function allocationPart(name, subject, bytes, count) {
  return { name, subject, weight: bytes, text: `${formatCount(count)} × · ${formatBytes(bytes)}` };
}

class CallPanel {
  /** @param {Calls} calls */
  constructor(calls) {
    this.calls = calls;
    /** @type {Map<string, number>} */
    const seen = new Map();
    /** Each routine's value of `calls-sel`. */
    this.subjects = calls.routines.map(([name]) => {
      const nth = (seen.get(name) ?? 0) + 1;
      seen.set(name, nth);
      return routineSelection(name, nth);
    });
  }

  /** @param {string} subject */
  show(subject) {
    const name = subject.slice(subject.indexOf(":") + 1), routine = this.subjects.indexOf(subject);
    const type = this.calls.types.find(([each]) => `type:${each}` === subject);
    const isThread = this.calls.threads.some(([each]) => `thread:${each}` === subject);
    const hint = element("p", { className: "hint" }, isThread ? "a thread" : "The run has nothing of this name.");
    const body = routine >= 0 ? this.ofRoutine(routine) : type ? this.ofType(type) : [hint];
    byId("calls-detail").replaceChildren(...(subject ? [element("h3", {}, name && wholeName(name)), ...body] : []));
  }

  /** @param {number} routine */
  ofRoutine(routine) {
    const { routines, edges, allocations } = this.calls;
    const [name, file, line, kind, , , entries, dispatched, inlined, , invalidations, , collecting] = routines[routine];
    const neighbours = (/** @type {0 | 1} */ end) => edges.filter((edge) => edge[1 - end] === routine).map((edge) => ({
      name: routines[edge[end]][0],
      subject: this.subjects[edge[end]],
      weight: edge[2],
      text: `${formatCount(edge[3])} × · ${formatTime(edge[2])}`,
    }));
    const types = allocations.filter(([, owner]) => owner === routine)
      .map(([type, , bytes, count]) => allocationPart(type, `type:${type}`, bytes, count));
    const counts = [counted(entries, "entry", "entries")];
    if (dispatched) counts.push(`${formatCount(dispatched)} by dispatch`);
    if (inlined) counts.push(`${formatCount(inlined)} inlined`);
    if (invalidations) counts.push(counted(invalidations, "invalidation"));
    if (collecting) counts.push(`${formatTime(collecting)} of its exclusive time in collections`);
    return [
      element("p", { className: "hint" }, file ? `${escapeControls(file)}:${line}` : ROUTINE_KINDS[kind].note),
      element("p", {}, counts.join(", ")),
      element("p", {}, ...compileLinks(name, placeOf(file, line))),
      ...heaviestCallParts("Callers", neighbours(0), "callers", name),
      ...heaviestCallParts("Callees", neighbours(1), "callers", name),
      ...heaviestCallParts("Allocations", types, "allocations", name),
    ];
  }

  /** @param {Calls["types"][number]} sums */
  ofType([name, allBytes, allCount]) {
    const owners = this.calls.allocations.filter(([type]) => type === name).map(([, routine, bytes, count]) =>
      allocationPart(this.calls.routines[routine][0], this.subjects[routine], bytes, count));
    return [
      element("p", {}, `${formatBytes(allBytes)} in ${counted(allCount, "allocation")}`),
      ...heaviestCallParts("Allocated by", owners, "allocations", name),
    ];
  }
}
