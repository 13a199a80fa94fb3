// The timeline: the processes of one input, and the threads of the selected one. In the address,
// timeline-input is a path, timeline-zoom "FROM-TO", timeline-process "PID-START" and timeline-span
// "THREAD.DEPTH-START". timeline-levels is "all" if deep threads are shown whole.

/** @satisfies {Record<string, BarLook>} */
const BAR_LOOKS = {
  chain: { color: "var(--accent)", ink: "var(--back)" },
  process: { color: "color-mix(in srgb, var(--accent) 28%, var(--back))" },
  driver: { color: "var(--plain)", ink: "var(--dim)" },
  waiting: { color: "repeating-linear-gradient(135deg, var(--dim) 0 1px, var(--panel) 1px 4px)", hatched: true },
  merged: { color: "color-mix(in srgb, var(--dim) 35%, var(--back))", ink: "var(--dim)" },
};

class Timeline {
  /** @param {TimelineData} timeline */
  constructor(timeline) {
    this.data = timeline;
    this.input = timeline.inputs[0];
    this.from = 0;
    this.to = this.end = 1;
    /** @type {TimelineProcess | undefined} */
    this.process = undefined;
    this.processes = new Lanes(byId("timeline-processes"), this);
    this.threads = new Lanes(byId("timeline-threads"), this);
    for (const lanes of [this.processes, this.threads]) {
      addLanesPointer(lanes, this);
      addLanesKeys(lanes, this);
    }
    this.levels = element("button", {
      onclick: () => address.go({ "timeline-levels": address.get("timeline-levels") === "all" ? "" : "all" }),
    }, "All levels");
    this.reset = element("button", { onclick: () => this.zoom(0, Infinity, "go") }, "Reset zoom");
    /** @param {string} text @param {string} title @param {() => void} onclick */
    const button = (text, title, onclick) => element("button", { title, ariaLabel: title, onclick }, text);
    /** @param {number} factor */
    const scale = (factor) => this.scale(factor, (this.from + this.to) / 2, "go");
    byId("timeline-buttons").append(this.levels, button("‹", "Earlier", () => this.pan(-0.5)),
      button("›", "Later", () => this.pan(0.5)), button("−", "Zoom out", () => scale(2)),
      button("+", "Zoom in", () => scale(0.5)), this.reset);

    this.chooser = /** @type {HTMLSelectElement} */ (byId("timeline-input"));
    this.chooser.hidden = timeline.inputs.length < 2;
    for (const { path } of timeline.inputs) this.chooser.append(element("option", {}, shorten(path, 80)));
    this.chooser.onchange = () => address.go({
      "timeline-input": this.inputKey(this.chooser.selectedIndex), "timeline-zoom": "", "timeline-process": "", "timeline-span": "",
    });

    const ofThreads = ["timeline-input", "timeline-process", "timeline-levels"];
    address.watch(["timeline-input"], () => this.showInput());
    address.watch(["timeline-input", "timeline-zoom"], () => this.showZoom());
    address.watch(ofThreads, () => this.showProcess());
    address.watch([...ofThreads, "timeline-span"], () => this.showSelected());
  }

  /**
   * One file may hold several processes that have no dates.
   * @param {number} index
   */
  inputKey(index) {
    const { inputs } = this.data, { path } = inputs[index];
    return inputs[index - 1]?.path === path ? `${path} ${index}` : path;
  }

  /** @param {TimelineBar} bar */
  keyOf(bar) {
    return `${bar.process?.pid ?? bar.row}-${bar.start}`;
  }

  /** @param {Lanes} lanes @param {string} key */
  findBar(lanes, key) {
    const start = Number(key.split("-")[1]);
    // A span may start together with ones that have no length.
    return lanes.rows.flatMap(({ bars }) => bars.filter((bar) => bar.start === start && this.keyOf(bar) === key)).pop();
  }

  showInput() {
    const { inputs, grain } = this.data;
    const index = Math.max(0, inputs.findIndex((_, each) => this.inputKey(each) === address.get("timeline-input")));
    this.input = inputs[this.chooser.selectedIndex = index];
    const { end, spans, merged } = measureInput(this.data, this.input);
    this.end = end;
    this.processes.show(processRows(this.input));
    this.processes.host.hidden = this.input.processes.length === 1 && spans > 0;
    byId("timeline-notes").textContent = [
      inputs.length > 1 && `The ${formatCount(inputs.length)} inputs share no clock, so one is shown at a time, from its own start.`,
      merged && `To keep the page small, spans under ${formatTime(grain)} (${formatCount(merged)} of ${formatCount(spans)}) are merged ` +
        "into grey bars, whose height shows how much of their time is work. jlt export --format chrome has every span.",
      this.input.processes.some((each) => each.pastLimit) &&
        "The profile passed its size limit. Later spans are missing, so a thread that looks idle may not be.",
    ].filter(Boolean).join(" ");
  }

  showZoom() {
    const [from, to] = address.get("timeline-zoom").split("-").map(Number);
    [this.from, this.to] = from < to && from < this.end ? this.fit(from, to) : [0, this.end];
    this.reset.setAttribute("aria-disabled", String(!this.isZoomed()));
    for (const lanes of [this.processes, this.threads]) lanes.redraw();
    this.showStatus(this.processes.marks.pointed ?? this.threads.marks.pointed);
  }

  showProcess() {
    const ROWS_IN_SIGHT = 24, LEAST_LEVELS = 3, all = address.get("timeline-levels") === "all";
    const selected = this.processes.marks.selected = this.findBar(this.processes, address.get("timeline-process"));
    const withSpans = this.input.processes.filter((each) => each.tracks);
    this.process = selected?.process ?? (withSpans.length === 1 ? withSpans[0] : undefined);
    const label = this.process?.label, threads = this.process ? readThreads(this.data, this.process) : [];
    // A deep thread would push the next out of sight.
    const levels = threads.length > 1 ? Math.max(LEAST_LEVELS, Math.floor(ROWS_IN_SIGHT / threads.length) - 1) : Infinity;
    this.levels.hidden = threads.every(({ rows }) => rows.length <= levels);
    this.levels.setAttribute("aria-pressed", String(all));
    this.threads.show(threads.flatMap(({ name, rows }) => {
      const shown = all ? rows : rows.slice(0, levels);
      const cut = shown.length === rows.length ? "" : `: ${levels} of its ${formatCount(rows.length)} levels`;
      return [{ title: `${shorten(label ?? "", 80)}, ${name}${cut}`, bars: [] }, ...shown];
    }));
    this.threads.host.scrollTop = 0;
    this.processes.scrollTo(selected);
    this.processes.redraw();
    this.showLegend();
  }

  showLegend() {
    /** @type {Map<string, string>} */
    const entries = new Map();
    const isBuild = this.input.processes.some((each) => each.work !== undefined);
    for (const { bars } of [...this.processes.rows, ...this.threads.rows])
      for (const bar of bars) {
        const look = this.lookOf(bar);
        if (look === BAR_LOOKS.chain) entries.set(isBuild ? "the build waited on it" : "in the chain that set the wall time", look.color);
        else if (!bar.process) entries.set(look.hatched ? "waiting" : bar.zone?.[0] ?? "short spans", look.color);
      }
    byId("timeline-legend").replaceChildren(...[...entries].slice(0, 30).map(([name, color]) => {
      const mark = element("span", { className: "swatch" });
      mark.style.background = color;
      return element("li", {}, mark, shorten(name, 40));
    }));
  }

  showSelected() {
    const span = this.threads.marks.selected = this.findBar(this.threads, address.get("timeline-span"));
    const bar = span ?? this.processes.marks.selected, subject = span && subjectOfBar(span);
    this.threads.scrollTo(span);
    this.threads.redraw();
    const links = [
      ["pass", span?.zone && !span.zone[2] && `${span.zone[0]}: ${span.zone[1]}`],
      ["file", this.process?.file], ["package", this.process?.package],
    ].flatMap(([kind, name]) => name ? [linkTo({ sel: `${kind}:${name}`, at: "", on: "" }, `Open the ${kind}`)] : []);
    if (subject) links.unshift(linkTo(subjectTarget(subject), "Open the instance"));
    const hint = !this.process && this.input.processes.some((each) => each.tracks) ? "Select a process to see its threads." : "";
    byId("timeline-selected").replaceChildren(...(bar ? [element("b", {}, "Selected: "), this.describe(bar), ...links] : [hint]));
  }

  /** @param {TimelineBar | undefined} bar */
  showStatus(bar) {
    const { from, to, end } = this, step = (to - from) / 100;
    byId("timeline-status").textContent = bar ? this.describe(bar)
      : this.isZoomed() ? `${formatTime(to - from)} of ${formatTime(end)}, from ${formatMoment(from, step, to)}`
        : `${counted(this.input.processes.length, "process", "processes")} in ${formatTime(end)}`;
  }

  /**
   * The figures come first, since a long name is cut.
   * @param {TimelineBar} bar
   */
  describe(bar) {
    const { process, zone, start, end } = bar;
    const when = `${formatTime(end - start)} from ${formatMoment(start, Math.max(1, (end - start) / 100), end)}`;
    if (zone) {
      const name = subjectNameOf(bar);
      return `${when}${bar.isOpen ? ", still open" : ""} · ${shorten(`${zone[0]}: ${zone[1]}`, 100)}${name && ` · ${name}`}`;
    }
    if (!process) return `${when} · ${this.labelOf(bar)}, with ${formatTime(bar.work ?? 0)} of work`;
    return [when, shorten(process.label), process.pid && `process ${process.pid}`,
      process.waitedOn && `the build waited on it for ${formatTime(process.waitedOn)}`,
      process.chainStep && `step ${process.chainStep} of the chain`].filter(Boolean).join(" · ");
  }

  /** @param {TimelineBar} bar @returns {BarLook} */
  lookOf({ process, zone, work = 0, start, end }) {
    if (zone) return zone[2] ? BAR_LOOKS.waiting : { color: colorOf(zone[0]) };
    if (!process) return { ...BAR_LOOKS.merged, filled: work / (end - start || 1) };
    if (isDriver(process)) return (process.waitedOn ?? 0) > process.length / 10 ? BAR_LOOKS.chain : BAR_LOOKS.driver;
    return process.waitedOn || process.chainStep ? BAR_LOOKS.chain : BAR_LOOKS.process;
  }

  /** @param {TimelineBar} bar */
  labelOf(bar) {
    const { process, zone, inherits, merged = 0 } = bar;
    /** @param {string} text */
    const withoutFolders = (text) => text.replace(/(^| )\S*[/\\]/g, "$1");
    if (!zone) return process ? withoutFolders(process.label) : counted(merged, "short span");
    if (zone[2]) return `waiting: ${zone[1]}`;
    const name = subjectNameOf(bar);
    return inherits || !name ? zone[1] : `${/^\[(header|module) /.test(name) ? withoutFolders(name) : name} · ${zone[1]}`;
  }

  /** @param {Lanes} lanes @param {TimelineBar | undefined} bar */
  point(lanes, bar) {
    if (bar === lanes.marks.pointed) return;
    lanes.marks.pointed = bar;
    lanes.canvas.style.cursor = bar ? "pointer" : "";
    lanes.redraw();
    this.showStatus(bar);
  }

  /** @param {TimelineBar} bar */
  select(bar) {
    address.go(bar.process ? { "timeline-process": this.keyOf(bar), "timeline-span": "" } : { "timeline-span": this.keyOf(bar) });
  }

  isZoomed() {
    return this.to - this.from < this.end;
  }

  /**
   * Moves a range into the input's.
   * @param {number} from @param {number} to
   */
  fit(from, to) {
    const LEAST_NS = 100, length = Math.min(this.end, Math.max(LEAST_NS, Math.round(to - from)));
    const start = Math.max(0, Math.min(this.end - length, Math.round(from)));
    return [start, start + length];
  }

  /** @param {number} from @param {number} to @param {"go" | "adjust"} how */
  zoom(from, to, how) {
    const range = this.fit(from, to);
    address[how]({ "timeline-zoom": range[1] - range[0] < this.end ? range.join("-") : "" });
  }

  /** @param {TimelineBar} bar */
  zoomTo({ start, end }) {
    const margin = (end - start) / 50;
    this.zoom(start - margin, end + margin, "go");
  }

  /** @param {number} factor @param {number} around the time that stays in its place @param {"go" | "adjust"} how */
  scale(factor, around, how = "adjust") {
    this.zoom(around - (around - this.from) * factor, around + (this.to - around) * factor, how);
  }

  /** @param {number} widths */
  pan(widths) {
    const shift = (this.to - this.from) * widths;
    this.zoom(this.from + shift, this.to + shift, "adjust");
  }
}

function showTimeline() {
  /** @type {TimelineData} */
  const timeline = JSON.parse(byId("timeline-data").textContent ?? "");
  byId("timeline").hidden = !timeline.inputs.length;
  if (timeline.inputs.length) new Timeline(timeline);
}
