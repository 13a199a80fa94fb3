// export_timeline.js PAGE.html: the CPU time of the page's process for loading, for opening a
// process, and for each redraw of the timeline while it zooms in and out.
"use strict";
const { statSync } = require("node:fs");
const { withBrowser } = require("../test/export/browser.js");

const REDRAWS = 60, TARGET_MS = 33;

/** Runs in the page: presses each key on the timeline, and waits until its frame is drawn. */
async function press(keys) {
  const lanes = document.querySelector("#timeline .lanes:not([hidden])");
  lanes.scrollIntoView();
  for (const key of keys) {
    lanes.dispatchEvent(new KeyboardEvent("keydown", { key }));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  }
}

withBrowser(async (open) => {
  const page = await open(process.argv[2]), session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  let before = 0;
  const time = async (keys) => {
    await page.evaluate(press, keys);
    const { metrics } = await session.send("Performance.getMetrics"), last = before;
    before = 1000 * metrics.find((metric) => metric.name === "ProcessTime").value;
    return (before - last) / keys.length;
  };
  const print = (name, value, rest) => console.log(`page of a build, ${name}`.padEnd(52), value.toFixed(1).padStart(6), rest);
  print("size", statSync(process.argv[2]).size / 1e6, "MB");
  print("load", await time(["Shift"]), "ms");
  print("open a process", await time(["Enter"]), "ms");
  const redraw = await time(Array.from({ length: REDRAWS }, (_, i) => (i % 6 < 3 ? "+" : "-")));
  print("redraw the timeline", redraw, `ms  target ${TARGET_MS} ms  ${redraw <= TARGET_MS ? "met" : "MISSED"}`);
  process.exitCode = redraw <= TARGET_MS ? 0 : 3;
});
