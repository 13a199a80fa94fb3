// views.js PAGE: drives the names, flame graphs, heat map and run-time section. views.c records the page.
"use strict";
const assert = require("node:assert/strict");
const { withBrowser } = require("./browser.js");

const MEDIUM = "medium(Vector{Float64}, Dict{String, Int64}, Tail)";
const LONG = `long(${"0".repeat(400)}, End)`, LONG_ROUTINE = `run(${"0".repeat(400)}, End)`;

const texts = (page, selector) => page.locator(selector).allTextContents();
const press = (page, area, name) => page.locator(area).getByRole("button", { name }).first().click();
const follow = (page, area, name) => page.locator(area).getByRole("link", { name }).first().click();
const inAddress = (page, key) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get(key);
const zoomed = (page, id = "flame") => page.textContent(`#${id} [tabindex="0"]`);
const focusedId = (page) => page.evaluate(() => document.activeElement.id);
const heatRows = (page) => texts(page, "#heat tbody th");

async function keys(page, ...all) {
  for (const key of all) await page.keyboard.press(key);
}

/** Runs `change`, and waits until the page has seen the new address. */
async function navigate(page, change) {
  await page.evaluate(() => void (window.arrived = new Promise((done) => addEventListener("hashchange", () => done()))));
  await change();
  await page.evaluate(() => window.arrived);
}
const back = (page) => navigate(page, () => page.goBack());
const visit = (page, values) =>
  navigate(page, () => page.evaluate((hash) => (location.hash = hash), `${new URLSearchParams(values)}&at=${Math.random()}`));

async function clipboardAfter(page, action) {
  await page.evaluate(() => navigator.clipboard.writeText("nothing"));
  await action();
  return page.evaluate(() => navigator.clipboard.readText());
}

async function checkNames(page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const copy = () => clipboardAfter(page, () => keys(page, "Control+c"));
  const nameIn = (area, start) => page.locator(`${area} .name`, { hasText: start }).first();
  for (const name of [MEDIUM, LONG]) {
    const shown = nameIn("#heat", name.slice(0, 6));
    await shown.click({ clickCount: 3, position: { x: 10, y: 8 } });
    assert.equal(await copy(), name);
    await page.evaluate(() => getSelection().removeAllRanges());
    const { x, y, width } = await shown.boundingBox();
    await page.mouse.move(x + 1, y + 8);
    await page.mouse.down();
    await page.mouse.move(x + width + 4, y + 8, { steps: 3 });
    await page.mouse.up();
    assert.equal((await copy()).trim(), name);
    await shown.hover();
    assert.equal(await clipboardAfter(page, () => shown.locator(".copy").click()), name);
  }
  await page.evaluate(() => getSelection().removeAllRanges());
  await page.locator("#calls tbody tr").first().focus();
  assert.equal(await copy(), LONG_ROUTINE);
  assert.equal(await page.textContent("#calls-detail h3"), LONG_ROUTINE);
  assert.equal(await clipboardAfter(page, () => page.click("#calls-detail h3 .copy")), LONG_ROUTINE);
}

async function checkHiddenLevels(page) {
  assert.deepEqual(await texts(page, "#flame .more"), ["▼ 21 more levels below"]);
  await press(page, "#flame", "more levels below");
  assert.equal(await zoomed(page), "level29()");
  assert.deepEqual(await texts(page, "#flame .more"), ["▲ 21 more levels above", "▼ 1 more level below"]);
  await press(page, "#flame", "more levels above");
  assert.equal(await zoomed(page), "level20()");
  await page.reload();
  assert.equal(await zoomed(page), "level20()");
  await back(page);
  assert.equal(await zoomed(page), "level29()");
  await follow(page, "#flame-caption", "Show the pass on it");
  assert.deepEqual([inAddress(page, "sel"), inAddress(page, "on")], ["instance:level29()", "INFERENCE: infer"]);
}

async function checkGroups(page) {
  const frames = () => page.$$eval("#flame button", (all) => all.map((each) => `${each.title} ${each.style.width}`));
  await press(page, "#flame", "40 smaller");
  await press(page, "#flame", "f(T40)");
  await back(page);
  assert.equal(await zoomed(page), "40 smaller");
  await page.locator("#flame .group").last().click();
  assert.equal(await zoomed(page), "3 smaller");
  const before = await frames();
  await page.reload();
  assert.deepEqual(await frames(), before);
}

async function checkHeatMap(page) {
  assert.equal(await page.textContent("#heat-scale"), "0400 ms or more");
  await page.locator("#heat-pager button").last().focus();
  await keys(page, "Tab");
  assert.match(await page.textContent("#heat-status"), /^5\.00 s .*\[collections\]$/);
  await keys(page, "ArrowUp", "ArrowRight", "ArrowRight", "ArrowRight", "Enter");
  assert.equal(inAddress(page, "heat-sort"), "LLVM_OPT: LICMPass");
  await keys(page, "ArrowDown", "PageDown", "Enter");
  assert.deepEqual([inAddress(page, "sel"), inAddress(page, "on")], ["instance:f(T10)", "LLVM_OPT: LICMPass"]);
  await page.reload();
  assert.equal((await heatRows(page))[0], "f(T10)");
  await page.fill("#search", "sroa");
  assert.deepEqual(await texts(page, "#heat thead th"), ["instance", "SROAPass", "other"]);
  assert.equal(await page.textContent("#heat-pager span"), "1–15 of 20 rows");
  await page.fill("#search", "sroa T1");
  assert.deepEqual(await heatRows(page), [19, 17, 15, 13, 11, 1].map((n) => `f(T${n})`));
  await page.fill("#search", "absent");
  assert.deepEqual(await heatRows(page), []);
  await page.fill("#search", "");

  await page.setViewportSize({ width: 320, height: 900 });
  const scrolled = await page.$eval("#heat-section .scroll", (each) => (each.scrollLeft = 1000) && each.scrollLeft);
  assert.ok(scrolled > 50);
  assert.ok((await page.locator("#heat tbody th").first().boundingBox()).x > 0);
  await page.setViewportSize({ width: 1280, height: 900 });
}

async function checkRunTime(page) {
  const view = async () => [await texts(page, '#calls-section :is([aria-pressed="true"], [aria-sort], [aria-current])'),
    await texts(page, "#calls td, #calls-detail, #calls-flame button"), await page.inputValue("#calls-search")];
  await press(page, "#calls-tabs", "Collections");
  assert.match(await page.textContent("#calls-pager"), /No garbage was collected/);
  await press(page, "#calls-tabs", "Types");
  assert.deepEqual(await texts(page, "#calls td"), ["Node", "640 B", "20", "20", "Big", "500 B", "1", "1"]);
  await follow(page, "#calls-detail", "and 15 more");
  assert.equal(await page.textContent("#calls-pager span"), "1–12 of 20");
  await press(page, "#calls-tabs", "Callers");
  await keys(page, "/");
  assert.equal(await focusedId(page), "calls-search");
  await keys(page, "f", "(");
  await press(page, "#calls", "inclusive");
  await page.locator("#calls-pager button").last().click();
  await page.locator("#calls tbody tr").nth(2).click();
  assert.equal(await page.textContent("#calls-detail h3"), "f(T15)");
  await press(page, "#calls-measures", "Allocated bytes");
  await press(page, "#calls-flame", "f(T3)");
  const before = await view();
  await page.reload();
  assert.deepEqual(await view(), before);
  assert.equal(await zoomed(page, "calls-flame"), "f(T3)");
  await follow(page, "#calls-detail", "main()");
  assert.equal(await page.textContent("#calls-detail h3"), "main()");
  await back(page);
  assert.deepEqual(await view(), before);
  await follow(page, "#calls-detail", "Show its compile time");
  assert.equal(inAddress(page, "sel"), "instance:f(T15)");
  await page.locator("#heat td").first().focus();
  await keys(page, "/");
  assert.equal(await focusedId(page), "search");
}

async function checkMangledAddresses(page) {
  const addressKeys = ["flame-zoom", "heat-sort", "heat-page", "calls-tab", "calls-sort", "calls-page", "calls-sel",
    "calls-row", "calls-measure", "calls-flame-zoom"];
  for (const value of ["-1", "1e99", "999", "length", "__proto__", "<img src=x>", "~9~5-2", "~0~2-99999", "main()~7"]) {
    await visit(page, addressKeys.map((key) => [key, value]));
    for (const drawn of ["#heat td", "#calls td", "#flame button", "#calls-flame button"])
      assert.ok(await page.locator(drawn).count(), `${drawn} at ${value}`);
    assert.equal(await page.locator("img").count(), 0);
  }
  await visit(page, { "flame-zoom": "gone()" });
  assert.match(await page.textContent("#flame-caption"), /^gone\(\) is too small to be in the flame graph, or absent/);
}

const isInSight = (page, selector) => page.$eval(selector, (each) => {
  const { top, bottom } = each.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
});

async function checkArrival(open) {
  const views = { "tab=passes": "#search", "timeline-zoom=5-900": "#timeline h2", "heat-page=2": "#heat-pager",
    "flame-zoom=level2()": "#flame-caption", "calls-tab=types": "#calls-tabs", "calls-flame-zoom=main()": "#calls-flame-caption" };
  const page = await open(process.argv[2]);
  await page.setViewportSize({ width: 1280, height: 400 });
  for (const [view, selector] of Object.entries(views)) {
    await visit(page, {});
    await navigate(page, () => page.evaluate((hash) => (location.hash = hash), `tab=methods&${view}&unknown=1`));
    assert.ok(await isInSight(page, selector), view);
  }
  await visit(page, { "flame-zoom": "level2()", tab: "passes" });
  await press(page, "#flame", "level3()");
  const sent = await open(process.argv[2], new URL(page.url()).hash);
  assert.ok(await isInSight(sent, "#flame-caption"), "a link opens on what its sender last changed");
}

withBrowser(async (open) => {
  const page = await open(process.argv[2]);
  for (const check of [checkNames, checkHiddenLevels, checkGroups, checkHeatMap, checkRunTime, checkMangledAddresses]) {
    await visit(page, {});
    await check(page);
  }
  await checkArrival(open);
});
