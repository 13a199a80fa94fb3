// Names, as the page shows them.

/**
 * Spells out what would break a line, turn it around or not show at all, as jlt report does.
 * @param {string} text
 */
function escapeControls(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (control) => {
    const code = control.codePointAt(0) ?? 0, hex = code.toString(16);
    return code < 0x80 ? `\\x${hex.padStart(2, "0")}` : `\\u${hex.padStart(4, "0")}`;
  });
}

/**
 * A name as it is shown: a long one loses its middle.
 * @param {string} text
 */
function shorten(text, limit = 300) {
  const tail = Math.floor(limit / 3);
  return escapeControls(text.length <= limit ? text : `${text.slice(0, limit - tail - 1)}…${text.slice(-tail)}`);
}

/** @type {WeakMap<Element, string>} what an element shows a part of, or stands for */
const wholeNames = new WeakMap();

/** @param {ClipboardEvent} event @param {string} text */
function answerCopy(event, text) {
  event.clipboardData?.setData("text/plain", text);
  event.preventDefault();
}

/**
 * Says whether it worked.
 * @param {string} text
 */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP, and in most frames, a page has only the older way.
    const answer = (/** @type {ClipboardEvent} */ event) => answerCopy(event, text);
    document.addEventListener("copy", answer);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", answer);
    return copied;
  }
}

/**
 * Its label is in names.css, so that it is no part of a selection.
 * @param {string} name
 */
function copyButton(name) {
  const button = element("button", { className: "copy", title: "Copy the whole name" });
  button.onclick = async (event) => {
    event.preventDefault();
    event.stopPropagation();
    button.dataset.result = (await copyText(escapeControls(name))) ? "copied" : "failed";
    setTimeout(() => delete button.dataset.result, 1500);
  };
  return button;
}

/**
 * A name that gives way in the middle: signatures often differ only near their end.
 * @param {string} name
 */
function fittedName(name) {
  const text = shorten(name), isLong = text.length > 40;
  const tail = isLong ? Array.from(text).slice(-16).join("") : "";
  const made = element("div", { className: "name", title: shorten(name, 1000) },
    element("span", {}, text.slice(0, text.length - tail.length)), tail);
  if (isLong) made.append(Object.assign(copyButton(name), { tabIndex: -1 }));
  // The browser would select only the half under the pointer.
  made.onmousedown = (event) => {
    if (event.detail < 3) return;
    event.preventDefault();
    getSelection()?.selectAllChildren(made);
  };
  wholeNames.set(made, name);
  return made;
}

/**
 * A name in full, for a panel.
 * @param {string} name
 */
function wholeName(name) {
  return element("div", { className: "whole-name" }, element("span", {}, escapeControls(name)), copyButton(name));
}

/**
 * The selected text with its fitted names whole, or "" if it has none.
 * @param {Selection} selection
 */
function selectedNames(selection) {
  const names = [...document.querySelectorAll(".name")].filter((name) => selection.containsNode(name, true));
  if (!names.length) return "";
  // As two boxes, the halves of a name would have a line break between them.
  for (const name of names) name.classList.add("joined");
  let rest = selection.toString(), text = "";
  for (const name of names) {
    name.classList.remove("joined");
    const shown = name.textContent ?? "", at = rest.indexOf(shown);
    if (at < 0) continue;
    text += rest.slice(0, at) + escapeControls(wholeNames.get(name) ?? shown);
    rest = rest.slice(at + shown.length);
  }
  return (text + rest).replace(/^\n+|\n+$/g, "");
}

/** The name of the row, link or frame that has the focus, or "". */
function focusedName() {
  const focused = document.activeElement;
  if (!focused || focused === document.body) return "";
  const fitted = (focused.closest("a, tr") ?? focused).querySelector(".name");
  return escapeControls(wholeNames.get(fitted ?? focused) ?? "");
}

document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (!selection || document.activeElement instanceof HTMLInputElement) return;
  const text = selection.isCollapsed ? focusedName() : selectedNames(selection);
  if (text) answerCopy(event, text);
});

/**
 * The rows that hold every word of the query, in any case.
 * @template {{ name: string, place: string, searchText?: string }} Item
 * @param {Item[]} rows
 * @param {string} query
 */
function matching(rows, query) {
  const words = query.toLowerCase().split(" ").filter(Boolean);
  if (!words.length) return rows;
  return rows.filter((row) => {
    const text = (row.searchText ??= `${row.name} ${row.place}`.toLowerCase());
    return words.every((word) => text.includes(word));
  });
}
