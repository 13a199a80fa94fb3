// The flame graph, root on top. Only frames wide enough to see are in the document.

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {number} zone 0 for a group, or an instance with several blocks
 * @property {string} [block] the name of the one block that fills an instance
 * @property {number} [position] of its instance or routine among the page's subjects, or -1
 * @property {number} total
 * @property {number} self
 * @property {Frame[]} children
 * @property {boolean} [isGroup] stands for siblings too narrow to draw
 * @property {Frame} [owner] of a group: the parent of those siblings
 * @property {number} [first] of a group: where they begin among its children, heaviest first
 *
 * @typedef {object} Box a frame as drawn, or the mark of levels that are not
 * @property {Frame} frame what it zooms to
 * @property {Box | undefined} above
 * @property {number} level
 * @property {HTMLElement} button
 *
 * @typedef {{ all: Frame[], parents: number[] }} FrameTree the root first, and each one's parent
 * @typedef {{ title: string, label: string, color: string, links?: (path: Frame[]) => Node[] }} Look
 *     `links` lead from the frame, once it is zoomed to, to other views
 * @typedef {(frame: Frame) => Look} FrameLook
 */

const FRAME_HEIGHT = 20, MAX_LEVELS = 30, MAX_OUTER_LEVELS = 8;
const NARROWEST = 0.004, WIDEST_GROUP = 0.1;

/** @param {Frame} a @param {Frame} b */
function widestFirst(a, b) {
  return b.total - a.total;
}

/** @param {Frame} owner @param {number} first @param {number} end @returns {Frame} */
function groupOfChildren(owner, first, end) {
  const children = owner.children.slice(first, end), total = children.reduce((sum, child) => sum + child.total, 0);
  return { name: `${formatCount(children.length)} smaller`, zone: 0, total, self: 0, children, isGroup: true, owner, first };
}

/**
 * The children, heaviest first, with the narrow ones in groups.
 * @param {Frame} frame
 * @param {number} full
 */
function visibleChildren(frame, full) {
  const children = frame.children.sort(widestFirst), offset = frame.first ?? 0;
  const shown = children.filter((child) => child.total >= NARROWEST * full);
  for (let first = shown.length, end = first; first < children.length; first = end) {
    for (let sum = 0; end < children.length && sum < WIDEST_GROUP * full; end++) sum += children[end].total;
    shown.push(groupOfChildren(frame.owner ?? frame, offset + first, offset + end));
  }
  return shown;
}

/** @param {Frame} frame */
function levelsBelow(frame) {
  let levels = 0;
  for (let row = frame.children; row.length; row = row.flatMap((each) => each.children)) levels++;
  return levels;
}

/**
 * The frames of a name, heaviest first. The root's name is "".
 * @param {FrameTree} tree @param {string} name
 */
function framesNamed({ all }, name) {
  return name ? [...new Set(all.filter((frame, id) => id && frame.name === name))].sort(widestFirst) : [all[0]];
}

/**
 * A frame in the address: NAME for the heaviest of that name, NAME~N for the one after N others, and
 * NAME~N~FIRST-END for a group of its children. A whole path could be thousands of names long.
 */
const ZOOM_SYNTAX = /^(.*)~(\d+)(?:~(\d+)-(\d+))?$/s;

/** @param {FrameTree} tree @param {Frame} frame */
function zoomValue(tree, frame) {
  const named = frame.owner ?? frame, name = named === tree.all[0] ? "" : named.name;
  const rank = framesNamed(tree, name).indexOf(named), first = frame.first ?? 0;
  if (frame.isGroup) return `${name}~${rank}~${first}-${first + frame.children.length}`;
  return rank || ZOOM_SYNTAX.test(name) ? `${name}~${rank}` : name;
}

/**
 * The path from the root to the frame that the value names; empty if there is none.
 * @param {FrameTree} tree @param {string} value
 */
function zoomPath(tree, value) {
  const [, name = value, rank = 0, first = 0, end = 0] = ZOOM_SYNTAX.exec(value) ?? [];
  const named = framesNamed(tree, name), frame = named[Number(rank)] ?? named[0];
  if (!frame) return [];
  const path = [];
  if (Number(first) < Math.min(Number(end), frame.children.length)) {
    frame.children.sort(widestFirst);
    path.push(groupOfChildren(frame, Number(first), Number(end)));
  }
  for (let id = tree.all.indexOf(frame); id; id = tree.parents[id]) path.push(tree.all[id]);
  return [tree.all[0], ...path.reverse()];
}

class Flame {
  /** @param {string} id @param {FrameTree} tree @param {FrameLook} look */
  constructor(id, tree, look) {
    this.host = byId(id);
    this.status = byId(`${id}-status`);
    this.caption = element("div", { id: `${id}-caption`, className: "flame-caption" });
    document.getElementById(this.caption.id)?.remove();
    this.status.before(this.caption);
    this.key = `${id}-zoom`;
    this.tree = tree;
    this.look = look;
    this.path = [tree.all[0]];
    /** @type {Box[][]} */
    this.levels = [];
    byId(`${id}-reset`).onclick = () => this.zoom(this.tree.all[0]);
    address.watch([this.key], () => this.draw());
  }

  /** @param {FrameTree} tree @param {FrameLook} look */
  replace(tree, look) {
    this.tree = tree;
    this.look = look;
    this.draw();
  }

  /** @param {Frame} frame */
  zoom(frame) {
    this.zoomTo(zoomValue(this.tree, frame));
  }

  /** @param {string} value */
  zoomTo(value) {
    address.go({ [this.key]: value });
    this.focus();
  }

  focus() {
    /** @type {HTMLElement} */ (this.host.querySelector('[tabindex="0"]')).focus({ preventScroll: true });
  }

  /**
   * Zooms to the heaviest frame of an instance, and not to that of a namesake.
   * @param {{ name: string, position: number }} instance
   */
  reveal({ name, position }) {
    const frame = framesNamed(this.tree, name).find((each) => each.position === position);
    this.zoomTo(frame ? zoomValue(this.tree, frame) : ZOOM_SYNTAX.test(name) ? `${name}~0` : name);
    this.caption.scrollIntoView({ block: "center" });
  }

  draw() {
    const found = zoomPath(this.tree, address.get(this.key)), hadFocus = this.host.contains(document.activeElement);
    const path = (this.path = found.length ? found : [this.tree.all[0]]), frame = path[path.length - 1];
    this.levels = [];
    const top = this.addSubtree(frame, this.addAncestors(), 0, frame.total || 1);
    this.host.replaceChildren();
    for (const box of this.levels.flat()) this.host.append(box.button);
    // It never shrinks, so that a zoom does not move the page under the pointer.
    const height = Math.max(this.levels.length * FRAME_HEIGHT, parseInt(this.host.style.height) || 0);
    this.host.style.height = `${height}px`;
    setTabStop(this.host, top.button);
    this.status.textContent = "";
    if (!found.length) this.caption.textContent = `${shorten(address.get(this.key))} is too small to be in the flame graph, or absent`;
    else if (path.length === 1) this.caption.replaceChildren(element("span", { className: "hint" }, "Zoom to a frame for its whole name."));
    else this.caption.replaceChildren(frame.isGroup ? frame.name : wholeName(frame.name), ...(this.look(frame).links?.(path) ?? []));
    if (hadFocus) this.focus();
  }

  /** Returns the box of the nearest. */
  addAncestors() {
    const outer = this.path.slice(0, -1), hidden = outer.length > MAX_OUTER_LEVELS + 1 ? outer.length - MAX_OUTER_LEVELS : 0;
    let box = hidden ? this.addMark(outer[hidden - 1], undefined, 0, 1, `▲ ${counted(hidden, "more level")} above`) : undefined;
    for (const frame of outer.slice(hidden)) {
      box = this.addFrame(frame, box, 0, 1);
      box.button.classList.add("outer");
    }
    return box;
  }

  /** @param {Frame} frame @param {Box | undefined} above @param {number} left @param {number} full */
  addSubtree(frame, above, left, full) {
    const box = this.addFrame(frame, above, left, frame.total / full);
    if (frame.isGroup && frame !== this.path[this.path.length - 1]) return box;
    if (box.level + 1 === MAX_LEVELS && frame.children.length) {
      const width = frame.children.reduce((sum, child) => sum + child.total, 0) / full;
      this.addMark(frame, box, left, Math.max(width, NARROWEST), `▼ ${counted(levelsBelow(frame), "more level")} below`);
      return box;
    }
    for (const child of visibleChildren(frame, full)) {
      if (child.total >= (NARROWEST / 4) * full) this.addSubtree(child, box, left, full);
      left += child.total / full;
    }
    return box;
  }

  /** @param {Frame} frame @param {Box | undefined} above @param {number} left @param {number} width */
  addFrame(frame, above, left, width) {
    const { title, label, color } = this.look(frame);
    const button = element("button", { title, className: frame.isGroup ? "group" : "" }, width < 0.02 ? "" : label);
    button.style.background = color;
    wholeNames.set(button, frame.name);
    return this.addBox(button, frame, above, left, width);
  }

  /**
   * Stands for levels that are not drawn, and zooms to the frame from which they are.
   * @param {Frame} frame @param {Box | undefined} above @param {number} left @param {number} width
   * @param {string} text
   */
  addMark(frame, above, left, width, text) {
    return this.addBox(element("button", { title: text, className: "more" }, text), frame, above, left, width);
  }

  /**
   * @param {HTMLElement} button @param {Frame} frame @param {Box | undefined} above
   * @param {number} left @param {number} width
   */
  addBox(button, frame, above, left, width) {
    /** @type {Box} */
    const box = { frame, above, level: above ? above.level + 1 : 0, button };
    Object.assign(button.style, { top: `${box.level * FRAME_HEIGHT}px`, left: `${100 * left}%`, width: `${100 * width}%` });
    button.tabIndex = -1;
    button.onclick = () => {
      this.zoom(frame);
      if (button.className === "more") document.activeElement?.scrollIntoView({ block: "center" });
    };
    button.onfocus = button.onmouseenter = () => (this.status.textContent = button.title);
    button.onkeydown = (event) => this.onKey(event, box);
    (this.levels[box.level] ??= []).push(box);
    return box;
  }

  /** @param {KeyboardEvent} event @param {Box} box */
  onKey(event, box) {
    if (event.altKey || event.metaKey) return; // with an arrow, the browser's Back and Forward
    const row = this.levels[box.level], at = row.indexOf(box);
    /** @type {Box | undefined} */
    let next;
    switch (event.key) {
      case "ArrowLeft": next = row[at - 1]; break;
      case "ArrowRight": next = row[at + 1]; break;
      case "ArrowUp": next = box.above; break;
      case "ArrowDown": next = this.levels[box.level + 1]?.find((each) => each.above === box); break;
      case "Escape": this.zoom(this.path[Math.max(0, this.path.length - 2)]); break;
      default: return;
    }
    event.preventDefault();
    if (!next) return;
    setTabStop(this.host, next.button);
    next.button.focus();
  }
}
