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

/**
 * A name that gives way in the middle: signatures often differ only near their end.
 * @param {string} name
 */
function fittedName(name) {
  const text = shorten(name), cut = text.length > 40 ? text.length - 16 : text.length;
  return element("div", { className: "name", title: shorten(name, 1000) },
    element("span", {}, text.slice(0, cut)), text.slice(cut));
}

/**
 * A name in full, for a panel.
 * @param {string} name
 */
function wholeName(name) {
  return element("div", { className: "whole-name" }, escapeControls(name));
}
