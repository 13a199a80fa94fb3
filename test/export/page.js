// page.js SCENARIO PAGE: drives the page as a user would. page.c says what each page holds.
"use strict";
const assert = require("node:assert/strict");
const { withBrowser } = require("./browser.js");

const texts = (page, selector) => page.locator(selector).allTextContents();
const names = (page) => texts(page, "#table td:first-child");
const press = (page, area, name) => page.locator(area).getByRole("button", { name }).first().click();
const titles = (page, selector) => page.$$eval(selector, (all) => all.map((each) => each.title));
const widthOf = (page, title) => page.$eval(`#flame [title$="${title}"]`, (each) => each.style.width);

async function keys(page, ...all) {
  for (const key of all) await page.keyboard.press(key);
}

async function checkTables(page) {
  assert.deepEqual(await texts(page, "#legend li"),
    ["LLVM_OPT 75.0% 300 ms", "INFERENCE 25.0% 100 ms", "COMPILE 0.0% 0 ns"]);
  assert.equal(await page.textContent("#detail h3"), "f");
  await press(page, "#tabs", "Instances");
  assert.deepEqual((await names(page)).slice(0, 3), ["g()", "f(T20)", "f(T19)"]);
  await press(page, "#table", "self");
  assert.deepEqual((await names(page)).slice(0, 2), ["f(T1)", "f(T2)"]);
  await press(page, "#table", "instance");
  assert.deepEqual((await names(page)).slice(0, 2), ["f(T1)", "f(T10)"]);
  await keys(page, "/", "t", "2");
  assert.deepEqual(await names(page), ["f(T2)", "f(T20)"]);
  assert.deepEqual(await texts(page, "#heat tbody th"), ["f(T20)", "f(T2)"]);
  await page.fill("#search", "absent");
  assert.match(await page.textContent("#table-pager"), /Nothing matches/);
  await page.fill("#search", "");
  await page.locator("#table tbody tr").first().focus();
  await keys(page, "PageDown", "ArrowDown");
  assert.match(await page.textContent("#table-pager"), /21 instances, page 2 of 2/);
  assert.equal(await page.textContent("#detail h3"), "g()");
  await keys(page, "ArrowUp", "ArrowUp");
  assert.equal(await page.textContent("#detail h3"), "f(T8)");
}

async function checkHistograms(page) {
  await press(page, "#tabs", "Methods");
  assert.deepEqual(await texts(page, "#table tbody tr:first-child td"),
    ["f", "210 ms", "52.5%", "210 ms", "20", "t.jl:7", ""]);
  assert.deepEqual(await texts(page, ".quantiles dd"), ["1.00 ms", "10.0 ms", "18.0 ms", "20.0 ms", "20.0 ms"]);
  assert.match(await page.textContent("#detail"), /20 instances by duration/);
  await press(page, "#tabs", "Passes");
  await page.locator("#table").getByText("SROAPass").click();
  assert.deepEqual((await titles(page, ".bins div")).filter((title) => !title.startsWith("0")),
    ["9 spans from 918 µs to 1.05 ms", "1 span from 67.1 ms to 83.9 ms"]);
  assert.deepEqual(await texts(page, ".part"), ["g()90.0 ms"]);
  await press(page, "#tabs", "Cells");
  assert.equal((await names(page))[1], "SROAPass on g()");
}

async function checkHeatMap(page) {
  assert.deepEqual((await titles(page, "#heat tbody tr:first-child td")).map((title) => title.split(" · ")[0]),
    ["none", "100 ms", "90.0 ms", "0 ns", "0 ns"]);
  await press(page, "#heat", "GVNPass");
  await page.focus('#heat [tabindex="0"]');
  await keys(page, "ArrowDown", "ArrowRight", "ArrowLeft", "Enter");
  assert.equal(await page.textContent("#detail h3"), "GVNPass on f(T19)");
}

async function checkFlameGraph(page) {
  assert.equal(await widthOf(page, "SROAPass"), "22.5%");
  await press(page, "#flame", "g()");
  assert.equal(await widthOf(page, "on g()"), "100%");
  await keys(page, "ArrowDown", "ArrowRight", "Enter");
  assert.equal(await widthOf(page, "SROAPass"), "100%");
  await keys(page, "Escape", "Escape");
  assert.equal(await widthOf(page, "on g()"), "47.5%");
  await press(page, "#tabs", "Instances");
  await page.fill("#search", "f(T3)");
  await press(page, "#detail", "Show in flame graph");
  assert.equal(await widthOf(page, "on f(T3)"), "100%");
}

async function checkAddress(page) {
  const view = async () => [await texts(page, '#tabs [aria-pressed="true"], #table [aria-sort], #table-pager, #detail h3'),
    await page.inputValue("#search"), await names(page), await texts(page, "#table [aria-current] td:first-child")];
  await page.fill("#search", "(");
  await press(page, "#table", "with callees");
  await press(page, "#table-pager", "›");
  await page.locator("#table tbody tr").first().click();
  const chosen = await view();
  assert.deepEqual(chosen.slice(1), ["(", ["f(T1)"], ["f(T1)"]]);
  await page.reload();
  assert.deepEqual(await view(), chosen);
  await page.locator("#detail a", { hasText: "GVNPass" }).click();
  assert.equal(await page.textContent("#detail h3"), "GVNPass on f(T1)");
  await page.locator("#detail a", { hasText: "f(T1)" }).click();
  assert.equal(await page.textContent("#detail h3"), "f(T1)");
  await page.goBack();
  await page.goBack();
  assert.deepEqual(await view(), chosen);
  for (const sel of ["instance:gone", "method:", "pass:x", "file:a", "header:a", "package:", "step:", "constructor:x", "x"]) {
    await page.evaluate((hash) => { location.hash = hash; }, `tab=__proto__&sort=-x&page=-3&on=y&sel=${sel}`);
    await page.reload();
    assert.match(await page.textContent("#detail"), /no such thing/, sel);
    assert.deepEqual(await names(page), ["f", "g"]);
  }
}

const scenarios = {
  async views(page) {
    for (const check of [checkTables, checkHistograms, checkHeatMap, checkFlameGraph, checkAddress]) await check(page);
    const background = () => page.$eval("body", (body) => getComputedStyle(body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
  },

  async waiting(page) {
    assert.equal(await page.textContent("#totals"),
      "40.0 ms in timed blocks, 1 instance of 1 method, not counting 600 ms of waiting");
    assert.deepEqual(await texts(page, "#legend li"),
      ["INFERENCE 75.0% 30.0 ms", "LOADING 25.0% 10.0 ms", "COMPILE 0.0% 0 ns"]);
    assert.deepEqual(await names(page), ["f()"]);
    await press(page, "#tabs", "Other work");
    assert.deepEqual(await names(page), ["[package P]"]);
    assert.equal(await widthOf(page, "on f()"), "75%");
    await press(page, "#tabs", "Methods");
    assert.deepEqual(await texts(page, "#table tbody td:nth-child(5)"), ["1"]);
    await press(page, "#tabs", "Cells");
    assert.doesNotMatch((await names(page)).join(), /WAITING/);
  },

  async hostile(page) {
    const shown = await names(page);
    assert.equal(shown.length, 10);
    for (const name of ["</script><script>alert(1)</script>", "<!--<script>", "<img src=x onerror=alert(2)>",
      "two\\x0alines\\x0d 5\\u2028", "=1+1 /* SLOT */", "__proto__", `${"0".repeat(199)}…${"0".repeat(99)}1`])
      assert.ok(shown.includes(name), name);
    await page.click("#about summary");
    for (const tab of await texts(page, "#tabs button")) {
      await press(page, "#tabs", tab);
      await page.locator("#table tbody tr").first().focus();
      for (let row = 0; row < 10; row++) {
        assert.equal(await page.locator("script, img").count(), 3);
        await keys(page, "ArrowDown");
      }
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },

  async colours(page) {
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const colours = await page.$$eval("#timeline-legend .swatch", (all) => all.map((each) => getComputedStyle(each).backgroundColor));
      assert.equal(new Set(colours).size, 24);
    }
    assert.equal(await page.textContent("#heat-scale"), "024.0 ms");
  },

  async large(page) {
    assert.equal(await page.textContent("#totals"), "640 ms in timed blocks, 4,000 instances of 1 method");
    assert.match(await page.textContent("#caveats"), /light cells only as "other".*leaves out 28,000 narrow/);
    assert.ok((await page.locator("*").count()) < 5000);
    await press(page, "#tabs", "Instances");
    await page.fill("#search", "f(T1)");
    assert.deepEqual((await texts(page, ".parts:has-text('Its passes') .part")).map((text) => text.replace(/P\d\d/, "")),
      ["1 ns", "1 ns", "1 ns", "other77 ns"]);
    await press(page, "#flame", "smaller");
    await press(page, "#flame", "smaller");
    assert.match((await titles(page, "#flame button")).join(), /COMPILE: compile on f\(T\d+\)/);
  },

  async calls(page) {
    const row = (n) => texts(page, `#calls tbody tr:nth-child(${n}) td`);
    const width = (name) => page.$eval(`#calls-flame [title$="· ${name}"]`, (each) => each.style.width);
    assert.equal(await page.textContent("#calls-totals"),
      "100 ms of thread time, of which 20.0 ms compiling and 5.00 ms in 1 collection.");
    assert.deepEqual(await row(1), ["grow()", "45.0 ms", "45.0 ms", "4", "128 B"]);
    assert.match(await page.textContent("#calls-detail"), /5\.00 ms of its exclusive time in collections/);
    assert.deepEqual(await texts(page, "#calls-detail .part"), ["main()1 × · 45.0 ms", "grow()3 × · 0 ns",
      "grow()3 × · 0 ns", "Node4 × · 128 B"]);
    await press(page, "#calls", "inclusive");
    assert.deepEqual((await row(2)).slice(0, 3), ["main()", "10.0 ms", "90.0 ms"]);
    await press(page, "#calls-tabs", "Collections");
    assert.deepEqual(await row(1), ["grow()", "5.00 ms", "1", "70.0 ms", "4.00 kB", "2.00 kB", "1"]);
    await press(page, "#calls-tabs", "Threads");
    assert.deepEqual(await row(1), ["worker", "100 ms", "20.0 ms", "5.00 ms", "0 ns", "1", "7"]);
    await press(page, "#calls-tabs", "Allocations");
    await page.locator("#calls-search").pressSequentially("</script");
    assert.deepEqual(await texts(page, "#calls td"), ["</script><img src=x>", "main()", "32 B", "1"]);
    assert.equal(await page.locator("script, img").count(), 3);
    assert.equal(await width("grow()"), "45%");
    assert.equal(await width("[compiler] grow()"), "20%");
    await press(page, "#calls-measures", "Allocated bytes");
    assert.equal(await width("grow()"), "80%");
    await press(page, "#calls-flame", "grow()");
    assert.equal(await width("grow()"), "100%");
  },

  async csv(page) {
    assert.match(await page.textContent("#caveats"), /t\.csv: a CSV has no nesting or histograms/);
    await press(page, "#tabs", "Instances");
    assert.match(await page.textContent("#detail"), /g\(\)Takes 190 ms.*No histogram/);
    assert.equal(await widthOf(page, "[nesting unknown]"), "100%");
  },
};

withBrowser(async (open) => scenarios[process.argv[2]](await open(process.argv[3])));
