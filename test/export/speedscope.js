// speedscope.js FILE...: opens each file in speedscope, saves it from there, and writes what
// speedscope understood to FILE.seen, as folded stacks in nanoseconds.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { withBrowser } = require("./browser.js");

const APP = path.join(path.dirname(require.resolve("speedscope/package.json")), "dist/release/index.html");

/** A timeline as pairs of a stack and the time spent in it. */
function replay(events) {
  const stack = [];
  return events.map(({ type, frame, at }, i) => {
    if (type === "O") stack.push(frame);
    else stack.pop();
    return [[...stack], (events[i + 1]?.at ?? at) - at];
  });
}

function fold({ shared, profiles }) {
  return profiles.flatMap(({ events, samples, weights, unit }) => {
    const pairs = events ? replay(events) : samples.map((stack, i) => [stack, weights[i]]);
    return pairs.filter(([stack]) => stack.length).map(([stack, time]) => {
      const names = stack.map((frame) => shared.frames[frame].name);
      return `${names.join(";")} ${time * (unit === "microseconds" ? 1000 : 1)}\n`;
    });
  }).join("");
}

const allowed = (text) => text.startsWith("file:") || text.startsWith("blob:") || /WebGL|GL Driver/.test(text);

withBrowser(async (open) => {
  for (const file of process.argv.slice(2)) {
    const loader = path.resolve(`${file}.js`);
    const content = fs.readFileSync(file, "base64");
    fs.writeFileSync(loader, `speedscope.loadFileFromBase64(${JSON.stringify(file)}, "${content}")`);
    const page = await open(APP, `#localProfilePath=${loader}`);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText(/Export$/).click()]);
    fs.writeFileSync(`${file}.seen`, fold(JSON.parse(fs.readFileSync(await download.path(), "utf8"))));
    await page.close();
  }
}, { allowed });
