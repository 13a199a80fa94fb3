// The flame graph, root on top. Only frames wide enough to see are in the document.

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {number} zone 0 for a group, or an instance with several blocks
 * @property {string} [block] the name of the one block that fills an instance
 * @property {number} total
 * @property {number} self
 * @property {Frame[]} children
 * @property {boolean} [isGroup] stands for siblings too narrow to draw
 *
 * @typedef {object} Box a frame as drawn, in fractions of the width
 * @property {Frame[]} path from the root
 * @property {number} left
 * @property {number} width
 * @property {HTMLElement} button
 *
 * @typedef {{ all: Frame[], parents: number[] }} FrameTree the root first, and each one's parent
 * @typedef {(frame: Frame) => { title: string, label: string, color: string }} FrameLook
 */

const FRAME_HEIGHT = 20, MAX_LEVELS = 30, MAX_OUTER_LEVELS = 8;
const NARROWEST = 0.004, WIDEST_GROUP = 0.1;

/**
 * The children, heaviest first, with the narrow ones in groups.
 * @param {Frame} frame
 * @param {number} full
 */
function visibleChildren(frame, full) {
  /** @type {Frame[]} */
  const shown = [];
  for (const child of frame.children.sort((a, b) => b.total - a.total)) {
    const last = shown[shown.length - 1];
    if (child.total >= NARROWEST * full) {
      shown.push(child);
    } else if (last?.isGroup && last.total < WIDEST_GROUP * full) {
      last.children.push(child);
      last.total += child.total;
    } else {
      shown.push({ name: "", zone: 0, total: child.total, self: 0, children: [child], isGroup: true });
    }
  }
  for (const each of shown) if (each.isGroup) each.name = `${formatCount(each.children.length)} smaller`;
  return shown;
}

class Flame {
  /** @param {string} id @param {FrameTree} tree @param {FrameLook} look */
  constructor(id, tree, look) {
    this.host = byId(id);
    this.status = byId(`${id}-status`);
    this.tree = tree;
    this.look = look;
    this.path = [this.tree.all[0]];
    /** @type {Box[][]} */
    this.levels = [];
    byId(`${id}-reset`).onclick = () => this.zoom(this.path.slice(0, 1));
    this.draw();
  }

  /** @param {Frame[]} path */
  zoom(path) {
    this.path = path;
    this.draw().focus({ preventScroll: true });
  }

  /**
   * Zooms to the heaviest frame of an instance.
   * @param {string} name
   */
  reveal(name) {
    const { all, parents } = this.tree;
    let best = 0;
    all.forEach((frame, id) => {
      if (id && frame.name === name && (!best || frame.total > all[best].total)) best = id;
    });
    const path = [];
    for (let id = best; id; id = parents[id]) path.push(all[id]);
    this.zoom([all[0], ...path.reverse()]);
    if (!best) this.status.textContent = `${shorten(name)} is too small to be in the flame graph`;
    this.host.closest("section")?.scrollIntoView({ block: "nearest" });
  }

  /** Returns the button of the frame that fills the width. */
  draw() {
    this.levels = [];
    const first = Math.max(0, this.path.length - 1 - MAX_OUTER_LEVELS);
    for (let depth = first; depth < this.path.length - 1; depth++)
      this.addBox(this.path.slice(0, depth + 1), depth - first, 0, 1).classList.add("outer");
    const top = this.levels.length;
    this.addSubtree(this.path, top, 0, this.path[this.path.length - 1].total || 1);
    this.host.replaceChildren();
    for (const box of this.levels.flat()) this.host.append(box.button);
    // It never shrinks, so that a zoom does not move the page under the pointer.
    const height = Math.max(this.levels.length * FRAME_HEIGHT, parseInt(this.host.style.height) || 0);
    this.host.style.height = `${height}px`;
    setTabStop(this.host, this.levels[top][0].button);
    return this.levels[top][0].button;
  }

  /** @param {Frame[]} path @param {number} level @param {number} left @param {number} full */
  addSubtree(path, level, left, full) {
    const frame = path[path.length - 1];
    this.addBox(path, level, left, frame.total / full);
    if (level + 1 === MAX_LEVELS || (frame.isGroup && path !== this.path)) return;
    for (const child of visibleChildren(frame, full)) {
      if (child.total >= (NARROWEST / 4) * full) this.addSubtree([...path, child], level + 1, left, full);
      left += child.total / full;
    }
  }

  /** @param {Frame[]} path @param {number} level @param {number} left @param {number} width */
  addBox(path, level, left, width) {
    const frame = path[path.length - 1], { title, label, color } = this.look(frame);
    const button = element("button", { title, tabIndex: -1, className: frame.isGroup ? "group" : "" },
      width < 0.02 ? "" : label);
    Object.assign(button.style, {
      top: `${level * FRAME_HEIGHT}px`,
      left: `${100 * left}%`,
      width: `${100 * width}%`,
      background: color,
    });
    const box = { path, left, width, button };
    button.onclick = () => this.zoom(path);
    button.onfocus = button.onmouseenter = () => (this.status.textContent = title);
    button.onkeydown = (event) => this.onKey(event, box, level);
    (this.levels[level] ??= []).push(box);
    return button;
  }

  /** @param {KeyboardEvent} event @param {Box} box @param {number} level */
  onKey(event, box, level) {
    const row = this.levels[level], at = row.indexOf(box), depth = box.path.length - 1;
    /** @type {Box | undefined} */
    let next;
    switch (event.key) {
      case "ArrowLeft": next = row[at - 1]; break;
      case "ArrowRight": next = row[at + 1]; break;
      case "ArrowUp": next = this.levels[level - 1]?.find((b) => b.path[depth - 1] === box.path[depth - 1]); break;
      case "ArrowDown": next = this.levels[level + 1]?.find((b) => b.path[depth] === box.path[depth]); break;
      case "Escape": this.zoom(this.path.slice(0, Math.max(1, this.path.length - 1))); break;
      default: return;
    }
    event.preventDefault();
    if (!next) return;
    setTabStop(this.host, next.button);
    next.button.focus();
  }
}
