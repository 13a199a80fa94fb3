// The flame graph of timed blocks: its frames, from the page's data, and their look.

/** @returns {FrameTree} */
function readFrames() {
  /** @type {Frame[]} */
  const all = [{ name: data.frames[0], zone: 0, total: allTime, self: 0, children: [] }];
  const parents = [0], { nodes } = data;
  for (let at = 0; at < nodes.length; at += 5) {
    const parent = all[nodes[at]], name = data.frames[nodes[at + 1]];
    const zone = nodes[at + 2], total = nodes[at + 3], self = nodes[at + 4];
    // An instance and its only block share a frame, which halves the depth.
    if (nodes[at] && zone && !parent.zone && total === parent.total) {
      all.push(Object.assign(parent, { zone, self, block: name }));
      parents.push(parents[nodes[at]]);
    } else {
      const frame = { name, position: data.frameSubjects[nodes[at + 1]], zone, total, self, children: [] };
      parent.children.push(frame);
      all.push(frame);
      parents.push(nodes[at]);
    }
  }
  return { all, parents };
}

/**
 * Links to the panels of the last frame's instance, and of its block on that instance.
 * @param {Frame[]} path
 */
function blockLinks(path) {
  const frame = path[path.length - 1];
  const instance = path.slice(1).reverse().find((each) => !each.isGroup && (each.block || !each.zone));
  const subject = instance && (allSubjects[instance.position ?? -1] ?? findSubject(instance.name));
  if (!subject) return [];
  const links = [linkTo(subjectTarget(subject), subject.isInstance ? "Show the instance" : "Show its details")];
  if (frame.zone) links.push(linkTo(subjectTarget(subject, frame.zone), "Show the pass on it"));
  return links;
}

/** @type {FrameLook} */
function blockLook(frame) {
  const self = frame.zone ? `, ${formatTime(frame.self)} self` : "";
  const name = shorten(frame.block ? `${frame.block} on ${frame.name}` : frame.name);
  return {
    title: `${formatTime(frame.total)} (${formatShare(frame.total, allTime)})${self} · ${name}`,
    label: shorten(frame.zone && !frame.block ? zoneLabels[frame.zone] : frame.name),
    color: colorOf(frame.zone ? data.zones[frame.zone][0] : undefined),
    links: blockLinks,
  };
}
