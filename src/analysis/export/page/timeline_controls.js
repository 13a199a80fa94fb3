// The pointer and the keys on the timeline's lanes. A plain wheel still scrolls.

/** @param {Lanes} lanes @param {Timeline} timeline */
function addLanesPointer(lanes, timeline) {
  const { canvas } = lanes, LEAST_DRAG = 5;
  /** @type {Map<number, number>} where each pointer that is down was last */
  const down = new Map();
  let origin = 0, dragged = false;
  const endDrag = () => {
    lanes.band = undefined;
    lanes.redraw();
  };
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    dragged = down.size > 0;
    down.set(event.pointerId, origin = event.offsetX);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const x = event.offsetX, last = down.get(event.pointerId);
    if (last === undefined) return timeline.point(lanes, lanes.barAt(x, event.offsetY));
    if (!(dragged ||= Math.abs(x - origin) >= LEAST_DRAG)) return;
    down.set(event.pointerId, x);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    if (other !== undefined) {
      timeline.scale(Math.max(20, Math.abs(last - other)) / Math.max(20, Math.abs(x - other)), lanes.timeAt(other));
    } else if (!lanes.band && (event.shiftKey || event.pointerType === "touch")) {
      timeline.pan((last - x) / canvas.clientWidth);
    } else {
      lanes.band = [origin, Math.max(0, Math.min(canvas.clientWidth, x))].sort((a, b) => a - b);
      lanes.redraw();
    }
  };
  canvas.onpointerup = (event) => {
    const { band } = lanes;
    if (!down.delete(event.pointerId)) return;
    endDrag();
    if (band && band[1] - band[0] >= LEAST_DRAG) timeline.zoom(lanes.timeAt(band[0]), lanes.timeAt(band[1]), "go");
  };
  canvas.onpointercancel = (event) => {
    down.delete(event.pointerId);
    endDrag();
  };
  canvas.onpointerleave = () => timeline.point(lanes, undefined);
  canvas.onclick = (event) => {
    const bar = lanes.barAt(event.offsetX, event.offsetY);
    if (bar && !dragged) timeline.select(bar);
  };
  canvas.ondblclick = (event) => {
    const bar = lanes.barAt(event.offsetX, event.offsetY);
    if (bar) timeline.zoomTo(bar);
    else timeline.scale(0.5, lanes.timeAt(event.offsetX), "go");
  };
  canvas.addEventListener("wheel", (event) => {
    const pixels = event.deltaMode ? 30 : 1, sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey)
      timeline.scale(Math.exp(Math.max(-40, Math.min(40, event.deltaY * pixels)) / 100), lanes.timeAt(event.offsetX));
    else if (timeline.isZoomed() && (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)))
      timeline.pan((sideways * pixels) / canvas.clientWidth);
    else return;
    event.preventDefault();
  }, { passive: false });
}

/** @param {Lanes} lanes @param {Timeline} timeline */
function addLanesKeys(lanes, timeline) {
  const { host, marks } = lanes;
  host.tabIndex = 0;
  host.setAttribute("role", "application");
  host.setAttribute("aria-describedby", "timeline-help");

  /**
   * The middle of what can be seen of it.
   * @param {TimelineBar} bar
   */
  const middle = (bar) => (Math.max(bar.start, timeline.from) + Math.min(bar.end, timeline.to)) / 2;
  /**
   * The bar nearest to `time` in the next row that has one in view.
   * @param {number} row @param {number} step @param {number} time
   */
  const across = (row, step, time) => {
    for (row += step; lanes.rows[row]; row += step) {
      const { bars } = lanes.rows[row], bar = bars[nearestBar(bars, time)];
      if (bar && bar.end >= timeline.from && bar.start <= timeline.to) return bar;
    }
    return undefined;
  };
  const current = () => marks.pointed ?? marks.selected ?? across(-1, 1, timeline.from) ?? lanes.rows.find(({ bars }) => bars.length)?.bars[0];
  /** @param {TimelineBar | undefined} bar */
  const moveTo = (bar) => {
    if (!bar) return;
    const { from, to } = timeline;
    if (bar.end < from || bar.start > to) timeline.pan(((bar.start + bar.end - from - to) / 2) / (to - from));
    lanes.scrollTo(bar);
    timeline.point(lanes, bar);
  };

  host.onfocus = () => host.matches(":focus-visible") && timeline.point(lanes, current());
  host.onblur = () => timeline.point(lanes, undefined);
  host.onkeydown = (event) => {
    const bar = current();
    if (!bar || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = lanes.rowOf(bar), bars = lanes.rows[row]?.bars ?? [];
    const around = Math.max(timeline.from, Math.min(timeline.to, middle(bar)));
    /** @param {number} step */
    const along = (step) => event.shiftKey ? timeline.pan(step / 4) : moveTo(bars[bars.indexOf(bar) + step]);
    switch (event.key) {
      case "ArrowLeft": along(-1); break;
      case "ArrowRight": along(1); break;
      case "ArrowUp": moveTo(across(row, -1, around)); break;
      case "ArrowDown": moveTo(across(row, 1, around)); break;
      case "Home": moveTo(bars[0]); break;
      case "End": moveTo(bars[bars.length - 1]); break;
      case "Enter": case " ": timeline.select(bar); break;
      case "z": case "Z": timeline.zoomTo(bar); break;
      case "+": case "=": timeline.scale(0.5, around); break;
      case "-": timeline.scale(2, around); break;
      case "Escape": timeline.zoom(0, Infinity, "go"); break;
      default: return;
    }
    event.preventDefault();
    event.stopPropagation();
  };
}
