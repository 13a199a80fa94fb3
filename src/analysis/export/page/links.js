// Links that select something.

/** @param {string} tab @returns {ViewChanges} */
function openTab(tab) {
  return { tab, q: "", sort: "", page: "1", sel: "" };
}

/** @param {Target} target @param {Node | string} content */
function linkTo(target, content) {
  return address.link(target, content, "detail");
}

/**
 * A link for a line of a list.
 * @param {Target} target @param {string} name
 */
function nameLink(target, name) {
  return linkTo(target, fittedName(name));
}

/**
 * A link within a sentence.
 * @param {string} kind @param {string} name
 */
function inlineLink(kind, name) {
  return linkTo({ sel: `${kind}:${name}` }, shorten(name, 160));
}

/** @param {Subject} subject */
function subjectLink(subject, text = subject.name) {
  return linkTo(subjectTarget(subject), shorten(text, 160));
}

/**
 * "a.jl:5" for "/src/a.jl:5".
 * @param {string} place
 */
function briefPlace(place) {
  return place.replace(/^.*[/\\](?=.)/s, "");
}

/**
 * A definition, as a compile names its cause: "TITLE at PLACE".
 * @param {Subject} definition
 */
function causeText({ name, place }) {
  return name.slice("[definition ".length, -1) + (place ? ` at ${place}` : "");
}

const definitionsCalled = indexBy(() => allSubjects.filter((subject) => subject.kind === "definition"), causeText);

/**
 * Links to the definition that invalidated something, if the page has it.
 * @param {string} cause
 */
function causeLink(cause) {
  const [definition] = definitionsCalled(cause);
  return definition ? subjectLink(definition, cause) : shorten(cause);
}

/**
 * The value of a text column, as a link where it names something.
 * @param {Grid} grid @param {GridColumn} column @param {number} row
 */
function cellLink(grid, column, row) {
  const text = formatGridCell(column, row);
  if (!text) return "";
  if (column.heading === "most in") return linkTo({ sel: `file:${grid.text(row, "file_1")}` }, shorten(text));
  if (column.key === "heaviest_include") return inlineLink("header", text);
  if (column.key === "package") return inlineLink("package", text);
  return column.key === "cause" ? causeLink(text) : shorten(text);
}
