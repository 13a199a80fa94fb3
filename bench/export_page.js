// export_page.js SMALL.html LARGE.html: the CPU time of the page's process for each action.
// The large page has ten times the instances, and may take twelve times as long.
"use strict";
const { withBrowser } = require("../test/export/browser.js");

const ACTIONS = {
  "load": {},
  "open the instances": { tab: "Instances" },
  "sort by name": { click: "#table th button" },
  "first search": { type: "method12" },
  "next search": { type: "method1 val{3}" },
  "clear the search": { type: "" },
  "sort the heat map": { click: "#heat th:nth-child(3) button" },
  "zoom": { click: "#flame .group" },
  "select an instance": { click: "#table tbody tr:nth-child(2)" },
  "follow a link": { click: "#detail a" },
  "open the methods": { tab: "Methods" },
  "open the passes": { tab: "Passes" },
  "open the cells": { tab: "Cells" },
  "sort the cells": { click: "#table th:nth-child(4) button" },
};

/** Runs in the page, until the next frame is drawn. */
function act({ click, tab, type }) {
  if (tab) [...document.querySelectorAll("#tabs button")].find((button) => button.textContent === tab).click();
  if (click) document.querySelector(click).click();
  if (type !== undefined) Object.assign(document.getElementById("search"), { value: type }).oninput();
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}

async function timeActions(page) {
  const session = await page.context().newCDPSession(page), times = {};
  await session.send("Performance.enable");
  let before = 0;
  for (const [name, action] of Object.entries(ACTIONS)) {
    await page.evaluate(act, action);
    const { metrics } = await session.send("Performance.getMetrics");
    const now = 1000 * metrics.find((metric) => metric.name === "ProcessTime").value;
    times[name] = now - before;
    before = now;
  }
  return times;
}

withBrowser(async (open) => {
  const results = [];
  for (const path of process.argv.slice(2)) {
    const page = await open(path);
    results.push(await timeActions(page));
    await page.close();
  }
  const [small, large] = results, sum = (times) => Object.values(times).reduce((a, b) => a + b);
  for (const name in large)
    console.log(`page, ${name}`.padEnd(52), `${large[name].toFixed(0).padStart(6)} ms  (${small[name].toFixed(0)} ms)`);
  const ratio = sum(large) / sum(small);
  console.log("page, all of it".padEnd(52), `${ratio.toFixed(3).padStart(6)}x  target 12.000x `, ratio <= 12 ? "met" : "MISSED");
  process.exitCode = ratio <= 12 ? 0 : 3;
});
