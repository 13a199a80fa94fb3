// The differential flame graph. One side gives the widths, and the change gives the colour. The
// address holds `widths`.

/** @type {WeakMap<Frame, number[]>} */
const frameSides = new WeakMap();

/**
 * The frames that one side has.
 * @param {0 | 1} side
 * @returns {FrameTree}
 */
function sideTree(side) {
  /** @type {FrameTree} */
  const tree = { all: [], parents: [] };
  /** @type {number[]} */
  const places = [];
  comparison.nodes.forEach(([parent, name, , ...totals], id) => {
    const total = totals[side], above = tree.all[places[parent]];
    if (id && !total) return;
    // An instance and the one block that fills it on both sides are drawn as one frame.
    const [, , inSubject, ...outer] = comparison.nodes[parent];
    if (inSubject && outer[0] === totals[0] && outer[1] === totals[1]) {
      above.block = comparison.names[name];
      places[id] = places[parent];
      return;
    }
    /** @type {Frame} */
    const frame = { name: comparison.names[name], zone: 0, total, self: total, children: [] };
    frameSides.set(frame, totals);
    places[id] = tree.all.push(frame) - 1;
    tree.parents.push(places[parent]);
    if (!id) return;
    above.children.push(frame);
    above.self -= total;
  });
  return tree;
}

/**
 * A group has the sums of its frames.
 * @param {Frame} frame
 * @returns {number[]}
 */
function sidesOf(frame) {
  return frameSides.get(frame) ??
    frame.children.map(sidesOf).reduce((sum, each) => [sum[0] + each[0], sum[1] + each[1]], [0, 0]);
}

/** @type {FrameLook} */
function changeLook(frame) {
  const [before, after] = sidesOf(frame), change = after - before;
  const growth = !change ? "same" : !before ? "new" : !after ? "gone" : formatGrowth(before, after);
  const name = shorten(frame.name) + (frame.block ? ` in ${shorten(frame.block)}` : "");
  // A doubling and a halving are equally strong.
  const strength = Math.round((100 * Math.abs(change)) / (Math.max(before, after) || 1));
  return {
    title: `${formatAmount(before)} → ${formatAmount(after)}, ${formatChange(change)} (${growth}): ${name}`,
    label: `${name}, ${growth}`,
    color: `color-mix(in srgb, var(--${change > 0 ? "worse" : "better"}-fill) ${strength}%, var(--plain))`,
  };
}

function startChangeFlame() {
  const note = byId("diff-flame-note"), [csv] = comparison.withoutNesting;
  if (csv !== undefined) {
    note.textContent = `${csv}: a CSV has no nesting, so there is no flame graph. Record with --profile.`;
    byId("diff-flame").replaceChildren(element("h2", {}, "Flame graph"), note);
    return;
  }
  const leftOut = `${counted(comparison.framesLeftOut, "small frame")} count only in their parents.`;
  note.textContent = "A frame is the mean of its side's runs, with its callees. Its colour is not tested against noise. " +
    `What vanished shows only with the old widths. ${comparison.framesLeftOut ? leftOut : ""}`;
  /** @type {Flame | undefined} */
  let flame;
  address.watch(["widths"], () => {
    const chosen = drawSwitch(byId("diff-widths"), "widths", [["old", "Old widths"], ["new", "New widths"]], "new");
    const tree = sideTree(chosen === "old" ? 0 : 1);
    if (flame) flame.replace(tree, changeLook);
    else flame = new Flame("flame", tree, changeLook);
  });
}
