// namesakes.js PAGE: each view must lead to the twin() of b.jl, and not to the heavier one of a.jl.
"use strict";
const assert = require("node:assert/strict");
const { withBrowser } = require("./browser.js");

const follow = (page, area, name) => page.locator(area).getByRole("link", { name }).click();
const zoomToLighter = (page, flame) => page.locator(`${flame} [title^="100 ms"]`).click();

const ways = {
  async flameGraph(page) {
    await zoomToLighter(page, "#flame");
    await follow(page, "#flame-caption", "Show the instance");
  },

  async timeline(page) {
    await page.focus("#timeline-threads");
    for (const key of ["Home", "End", "Enter"]) await page.keyboard.press(key);
    await follow(page, "#timeline-selected", "Open the instance");
  },

  async heatMap(page) {
    await page.locator("#heat tr", { hasText: "b.jl:7" }).locator("td").last().click();
    await page.getByRole("button", { name: "Show in flame graph" }).click();
    assert.match(await page.getAttribute('#flame [tabindex="0"]', "title"), /^100 ms/);
  },

  async runTimeFlameGraph(page) {
    await zoomToLighter(page, "#calls-flame");
    await follow(page, "#calls-flame-caption", "Show its compile time");
  },

  async routine(page) {
    await zoomToLighter(page, "#calls-flame");
    await follow(page, "#calls-flame-caption", "Show the routine");
    await follow(page, "#calls-detail", "Show its compile time");
  },
};

withBrowser(async (open) => {
  for (const [name, way] of Object.entries(ways)) {
    const page = await open(process.argv[2]);
    await way(page);
    assert.match(await page.textContent("#detail"), /Takes 100 ms.*Defined at b\.jl:7/, name);
  }
});
