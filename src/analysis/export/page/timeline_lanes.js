// Draws rows of bars under a time axis. The canvas is only as high as what can be seen of them.

const LANE_HEIGHT = 18, AXIS_HEIGHT = 20;

/**
 * @typedef {object} BarLook
 * @property {string} color any CSS colour
 * @property {string} [ink] of its label
 * @property {boolean} [hatched]
 * @property {number} [filled] the part of its height, if not all
 *
 * @typedef {object} LanesOwner
 * @property {number} from
 * @property {number} to
 * @property {(bar: TimelineBar) => BarLook} lookOf
 * @property {(bar: TimelineBar) => string} labelOf
 */

/**
 * A time with as many digits as tell it from one that is `step` later.
 * @param {number} ns @param {number} step @param {number} largest sets the unit
 */
function formatMoment(ns, step, largest = ns) {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(largest) / 3))), unit = 1000 ** power;
  const digits = Math.max(0, Math.min(3 * power, Math.ceil(Math.log10(unit / step) - 1e-9)));
  return `${(ns / unit).toFixed(digits)} ${["ns", "µs", "ms", "s"][power]}`;
}

class Lanes {
  /** @param {HTMLElement} host @param {LanesOwner} owner */
  constructor(host, owner) {
    this.host = host;
    this.owner = owner;
    /** @type {TimelineRow[]} */
    this.rows = [];
    /** @type {Record<"selected" | "pointed", TimelineBar | undefined>} */
    this.marks = { selected: undefined, pointed: undefined };
    /** @type {number[] | undefined} the two ends of a drag, in pixels */
    this.band = undefined;
    /** @type {Map<string, string>} */
    this.colors = new Map();
    /** @type {CanvasPattern | undefined} */
    this.hatching = undefined;
    this.frame = 0;
    this.canvas = element("canvas");
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.sheet = element("div", {}, this.canvas);
    host.append(this.sheet);
    host.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(host);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.colors.clear();
      this.hatching = undefined;
      this.redraw();
    });
    this.followDensity();
  }

  followDensity() {
    this.redraw();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => this.followDensity(), { once: true });
  }

  /** @param {TimelineRow[]} rows */
  show(rows) {
    this.rows = rows;
    this.marks.pointed = undefined;
    this.host.hidden = !rows.length;
    this.sheet.style.height = `${AXIS_HEIGHT + rows.length * LANE_HEIGHT + 2}px`;
    this.redraw();
  }

  /** @param {number} x from the left of the canvas */
  timeAt(x) {
    return this.owner.from + (x / this.host.clientWidth) * (this.owner.to - this.owner.from);
  }

  /**
   * A thin bar may be missed by a few pixels.
   * @param {number} x @param {number} y
   */
  barAt(x, y) {
    const bars = this.rows[Math.floor((y + this.host.scrollTop - AXIS_HEIGHT) / LANE_HEIGHT)]?.bars;
    const bar = y >= AXIS_HEIGHT && bars ? bars[nearestBar(bars, this.timeAt(x))] : undefined;
    return bar && bar.start <= this.timeAt(x + 3) && bar.end >= this.timeAt(x - 3) ? bar : undefined;
  }

  /** @param {TimelineBar | undefined} bar */
  rowOf(bar) {
    return this.rows.findIndex(({ bars }) => bar && bars.includes(bar));
  }

  /** @param {TimelineBar | undefined} bar */
  scrollTo(bar) {
    const top = this.rowOf(bar) * LANE_HEIGHT, { host } = this;
    if (top >= 0) host.scrollTop = Math.min(top, Math.max(host.scrollTop, top + LANE_HEIGHT + AXIS_HEIGHT + 2 - host.clientHeight));
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (this.host.clientWidth) this.draw(this.host.clientWidth, this.host.clientHeight);
    });
  }

  /**
   * A canvas knows no CSS variables.
   * @param {string} css
   */
  color(css) {
    let color = this.colors.get(css);
    if (!color) {
      this.sheet.style.color = css;
      this.colors.set(css, color = getComputedStyle(this.sheet).color);
    }
    return color;
  }

  hatch() {
    if (this.hatching) return this.hatching;
    const tile = element("canvas", { width: 6, height: 6 });
    const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
    pen.fillStyle = this.color("var(--panel)");
    pen.fillRect(0, 0, 6, 6);
    pen.fillStyle = this.color("var(--dim)");
    pen.globalAlpha = 0.5;
    for (let i = 0; i < 6; i++) pen.fillRect(i, 5 - i, 1, 1);
    return (this.hatching = /** @type {CanvasPattern} */ (this.pen.createPattern(tile, "repeat")));
  }

  /** @param {number} width @param {number} height */
  draw(width, height) {
    const { canvas, pen } = this, { scrollTop } = this.host;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.height = `${height}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    const ticks = this.ticks(width);
    pen.fillStyle = this.color("var(--line)");
    for (const { x } of ticks) pen.fillRect(x, 0, 1, height);
    const end = Math.min(this.rows.length, (scrollTop + height) / LANE_HEIGHT);
    for (let row = Math.max(0, Math.floor(scrollTop / LANE_HEIGHT)); row < end; row++)
      this.drawRow(this.rows[row], AXIS_HEIGHT + 1 + row * LANE_HEIGHT - scrollTop, width);
    pen.fillStyle = this.color("var(--panel)");
    pen.fillRect(0, 0, width, AXIS_HEIGHT);
    pen.fillStyle = this.color("var(--dim)");
    for (const { x, text } of ticks) {
      pen.fillRect(x, AXIS_HEIGHT - 5, 1, 5);
      if (x + 4 + pen.measureText(text).width < width) pen.fillText(text, x + 4, AXIS_HEIGHT / 2);
    }
    if (!this.band) return;
    pen.globalAlpha = 0.25;
    pen.fillStyle = this.color("var(--accent)");
    pen.fillRect(this.band[0], 0, this.band[1] - this.band[0], height);
  }

  /** @param {number} width */
  ticks(width) {
    const { from, to } = this.owner, least = Math.max(1, ((to - from) * 90) / width);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find((factor) => decade * factor >= least) ?? 10), ticks = [];
    for (let count = Math.ceil(from / step); count * step <= to && ticks.length < width; count++)
      ticks.push({ x: Math.round(((count * step - from) * width) / (to - from)), text: formatMoment(count * step, step, to) });
    return ticks;
  }

  /**
   * Bars within one pixel are drawn as one, which is as pale as the pixel is empty.
   * @param {TimelineRow} row @param {number} y @param {number} width
   */
  drawRow({ title, bars }, y, width) {
    const { pen, owner } = this, { from, to } = owner, scale = width / (to - from), full = LANE_HEIGHT - 1;
    if (title) this.drawText(title, 0, y, width, "var(--dim)");
    /** @type {[TimelineBar, number, number][]} */
    const marked = [];
    /** @param {TimelineBar} bar */
    const isMarked = (bar) => bar === this.marks.selected || bar === this.marks.pointed;
    for (let at = firstBarAfter(bars, from - 1); at < bars.length && bars[at].start <= to; at++) {
      let bar = bars[at];
      const left = Math.max(-2, (bar.start - from) * scale), size = Math.min(width + 2, (bar.end - from) * scale) - left;
      if (isMarked(bar)) marked.push([bar, left, size]);
      let covered = size;
      for (const edge = from + (left + 1) / scale; size < 1 && bars[at + 1]?.end <= edge;) {
        const next = bars[++at];
        covered += (next.end - next.start) * scale;
        if (isMarked(next)) marked.push([next, left, size]);
        if (next.end - next.start > bar.end - bar.start) bar = next;
      }
      const { color, ink = "var(--text)", hatched, filled = 1 } = owner.lookOf(bar);
      const drawn = size > 3 ? size - 1 : Math.max(1, size), high = Math.max(2, full * filled);
      pen.globalAlpha = Math.max(0.3, Math.min(1, covered));
      pen.fillStyle = hatched ? this.hatch() : this.color(color);
      pen.fillRect(left, y + full - high, drawn, high);
      pen.globalAlpha = 1;
      if (size > 30) this.drawText(owner.labelOf(bar), Math.max(0, left), y, drawn + Math.min(0, left), ink);
    }
    pen.strokeStyle = this.color("var(--text)");
    for (const [bar, left, size] of marked) {
      pen.lineWidth = bar === this.marks.selected ? 2 : 1;
      pen.strokeRect(left, y + 0.5, Math.max(2, size - 1), full - 1);
    }
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} room @param {string} ink */
  drawText(text, x, y, room, ink) {
    const { pen } = this;
    let shown = escapeControls(text.slice(0, room / 2));
    for (let wide; shown.length > 1 && (wide = pen.measureText(shown).width) > room - 6;)
      shown = `${shown.slice(0, Math.max(0, Math.floor((shown.length * (room - 6)) / wide) - 1))}…`;
    pen.fillStyle = this.color(ink);
    pen.fillText(shown, x + 4, y + LANE_HEIGHT / 2);
  }
}
