// timeline.js SCENARIO PAGE: drives the timeline as a user would. timeline.c says what each page holds.
"use strict";
const assert = require("node:assert/strict");
const { withBrowser } = require("./browser.js");

const THREADS = "#timeline-threads", PROCESSES = "#timeline-processes";
const frame = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const status = (page) => page.textContent("#timeline-status");
const selected = (page) => page.textContent("#timeline-selected");
const inAddress = (page, key) => page.evaluate((key) => address.get(key), key);
const press = (page, name) => page.locator("#timeline").getByRole("button", { name, exact: true }).click();
const rowY = (row) => 20 + 18 * row + 9;

/** In milliseconds, give or take what a pixel is. */
async function assertZoom(page, from, to) {
  const zoom = (await inAddress(page, "timeline-zoom")).split("-").map((ns) => ns / 1e6);
  assert.ok(Math.abs(zoom[0] - from) < 4 && Math.abs(zoom[1] - to) < 4, `${zoom} is not ${from},${to}`);
}

/** The point of the window that is a part of the way along a row. */
async function spot(page, lanes, part, row) {
  await frame(page);
  await page.locator(lanes).scrollIntoViewIfNeeded();
  const box = await page.locator(`${lanes} canvas`).boundingBox();
  return [box.x + part * box.width, box.y + rowY(row)];
}

/** The colours of a few pixels side by side, `below` the middle of a row. */
async function colors(page, lanes, part, row, below = 7) {
  await frame(page);
  return page.$eval(`${lanes} canvas`, (canvas, [part, y]) => {
    const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    pen.drawImage(canvas, 0, 0);
    const { data } = pen.getImageData(part * canvas.width, y * devicePixelRatio, 8, 1);
    return [...new Set(new Uint32Array(data.buffer))];
  }, [part, rowY(row) + below]);
}

async function keys(page, ...all) {
  for (const key of all) await page.keyboard.press(key);
  return status(page);
}

async function drag(page, from, to) {
  await page.mouse.move(...await spot(page, THREADS, from, 0));
  await page.mouse.down();
  await page.mouse.move(...await spot(page, THREADS, to, 0), { steps: 3 });
  await page.mouse.up();
}

async function checkDrawing(page) {
  const compile = await colors(page, THREADS, 0.25, 1), pass = await colors(page, THREADS, 0.25, 2);
  assert.deepEqual([compile.length, pass.length], [1, 1]);
  assert.equal(new Set([0, ...compile, ...pass]).size, 3);
  assert.deepEqual(await colors(page, THREADS, 0.75, 1), compile);
  assert.deepEqual(await colors(page, THREADS, 0.55, 1), [0], "an idle thread is blank");
  assert.equal((await colors(page, THREADS, 0.25, 4)).length, 2, "waiting is hatched");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notDeepEqual(await colors(page, THREADS, 0.25, 1), compile);

  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setDeviceMetricsOverride", { width: 800, height: 900, deviceScaleFactor: 2, mobile: false });
  await frame(page);
  const [pixels, width] = await page.$eval(`${THREADS} canvas`, (canvas) => [canvas.width, canvas.clientWidth]);
  assert.ok(width < 800 && pixels === 2 * width, `${pixels} pixels for ${width}`);
}

async function checkPointer(page) {
  await page.mouse.move(...await spot(page, THREADS, 0.25, 2));
  assert.equal(await status(page), "200 ms from 100 ms · LLVM_OPT: GVNPass · f()");
  await page.mouse.dblclick(...await spot(page, THREADS, 0.25, 2));
  await assertZoom(page, 96, 304);
  await press(page, "Reset zoom");
  await drag(page, 0.6, 0.2);
  await assertZoom(page, 200, 600);
  await page.keyboard.down("Shift");
  await drag(page, 0.5, 0.25);
  await page.keyboard.up("Shift");
  await assertZoom(page, 300, 700);
  await press(page, "Zoom in");
  await assertZoom(page, 400, 600);
  await page.goBack();
  await assertZoom(page, 300, 700);

  const isTaken = (options) => page.$eval(`${THREADS} canvas`, (canvas, options) => !canvas.dispatchEvent(
    new WheelEvent("wheel", { cancelable: true, clientX: canvas.getBoundingClientRect().x, ...options })), options);
  assert.equal(await isTaken({ deltaY: 100 }), false);
  await assertZoom(page, 300, 700);
  assert.equal(await isTaken({ deltaY: -100 * Math.log(4 / 3), ctrlKey: true }), true);
  await assertZoom(page, 300, 600);

  const session = await page.context().newCDPSession(page);
  const [[left, y], [middle], [right]] = [await spot(page, THREADS, 0.2, 0), await spot(page, THREADS, 0.4, 0), await spot(page, THREADS, 0.6, 0)];
  for (const [type, ...xs] of [["touchStart", left, middle], ["touchMove", left, right], ["touchEnd"]])
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y, id })) });
  await frame(page);
  await assertZoom(page, 330, 480);
  await press(page, "Reset zoom");
}

async function checkKeys(page) {
  await page.mouse.move(0, 0);
  assert.match(await keys(page, "Tab", "ArrowUp"), /^400 ms from 0 ms · COMPILE: compile · f\(\)/);
  assert.match(await keys(page, "ArrowDown", "ArrowDown"), /^300 ms from 100 ms · WAITING: lock/);
  assert.match(await keys(page, "ArrowRight", ...Array(12).fill("ArrowDown")), /deep\(10\)/);
  await page.getByRole("button", { name: "All levels" }).press("Enter");
  await page.focus(THREADS);
  assert.match(await keys(page, "ArrowDown", "End", ...Array(32).fill("ArrowDown")), /deep\(29\)/);
  assert.ok(await page.$eval(THREADS, (lanes) => lanes.scrollTop) > 0);
  await keys(page, ...Array(32).fill("ArrowUp"), "End", "Enter", "z");
  await assertZoom(page, 792, 1000);
}

const scenarios = {
  async threads(page, open) {
    assert.equal(await status(page), "1 process in 1.00 s");
    await checkPointer(page);
    await checkKeys(page);
    const copy = await open(process.argv[3], new URL(page.url()).hash);
    assert.equal(await status(copy), "208 ms of 1.00 s, from 0.792 s");
    assert.match(await selected(copy), /200 ms from 0.800 s · COMPILE: compile · <\/script>g\(0+…0+2\)Open/);
    await copy.getByRole("link", { name: "Open the instance" }).click();
    assert.equal(await inAddress(copy, "sel"), `instance:</script>g(${"0".repeat(188)}é${"0".repeat(299)}2)`);
    assert.match(await copy.textContent("#detail"), /0{299}2\).*200 ms/s);
    for (const value of ["x", "9e99-1e100", "5-5", "-", "__proto__", "0-Infinity"]) {
      const hash = ["input", "zoom", "process", "span", "levels"].map((key) => `timeline-${key}=${value}`).join("&");
      await copy.evaluate((hash) => { location.hash = hash; }, hash);
      await frame(copy);
      assert.deepEqual([await status(copy), await selected(copy)], ["1 process in 1.00 s", ""]);
    }
    await checkDrawing(copy);
  },

  async build(page) {
    assert.match(await status(page), /^4 processes in /);
    assert.match(await page.textContent("#timeline-legend"), /the build waited on it/);
    await page.focus(PROCESSES);
    const steps = {};
    for (const key of ["Home", "End", "ArrowDown", "Home", "End", "ArrowDown"]) {
      const text = await keys(page, key);
      steps[text.split(" · ")[1]] = /waited on it/.test(text);
    }
    assert.deepEqual([steps.slow, steps.quick, steps.last], [true, false, true]);
    assert.match(await keys(page, "ArrowDown", "Enter"), / · make/, "three steps take two lanes, and make a third");
    await page.reload();
    assert.match(await selected(page), / · make/);
  },

  async inputs(page, open) {
    assert.match(await page.textContent("#timeline-notes"), /2 inputs share no clock.*\(200,000 of 200,002\) are merged/);
    await page.focus(THREADS);
    assert.match(await keys(page, "Home"), /^400 ms from 0 ms · 100,000 short spans, with 100 ms of work/);
    assert.match(await keys(page, "End"), /^100 ms from 1.000 s, still open · A: stuck · h\(\)/);
    assert.match(await keys(page, "ArrowDown"), /A: inner/);
    assert.deepEqual(await colors(page, THREADS, 0.5, 1), [0], "the gap stays");
    assert.notDeepEqual(await colors(page, THREADS, 0.3, 1), [0]);
    assert.deepEqual(await colors(page, THREADS, 0.3, 1, 0), [0], "a quarter is work");
    await page.selectOption("#timeline-input", "trace.json");
    await page.reload();
    assert.equal(await status(page), "1 process in 7.00 ms");
    assert.equal(await (await open("csv.html")).isVisible("#timeline"), false);
  },
};

withBrowser(async (open) => scenarios[process.argv[2]](await open(process.argv[3]), open));
