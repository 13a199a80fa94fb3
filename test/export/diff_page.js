// Drives the page of jlt diff. Usage: diff_page.js SCENARIO JLT, among the files of diff_page.c.
"use strict";
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { statSync } = require("node:fs");
const { withBrowser } = require("./browser.js");

const [scenario, program] = process.argv.slice(2);

function jlt(status, ...words) {
  const result = spawnSync(program, words, { encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(result.status, status, result.stderr);
  return result.stdout;
}

const cellsOf = (page, part = "tbody") => page.$$eval(`#changes ${part} tr`, (lines) =>
  lines.map((line) => [...line.cells].map((cell) => cell.textContent)));
const namesOf = async (page) => (await cellsOf(page)).map((cells) => cells[0]);
const framesOf = (page) => page.$$eval(".flame button", (all) =>
  all.filter((each) => each.offsetParent).map((each) => each.title));
const press = (page, host, text) => page.locator(`${host} button`, { hasText: text }).first().click();
const settled = (page, text) => page.waitForURL((url) => url.hash.includes(text));

async function checkFigures(page, runs) {
  const tables = await page.evaluate(() => comparison.tables);
  assert.deepEqual(tables.map(({ by }) => by), ["instance", "method", "file", "pass", "subsystem", "cell"]);
  for (const { by, plural, rows } of tables) {
    const expected = JSON.parse(jlt(0, "diff", "--format", "json", "--by", by, ...runs));
    assert.deepEqual(
      rows.map((row) => [row[1], Math.round(row[3]), Math.round(row[4]), Number(row[9].toPrecision(4))]),
      expected.map((row) => [row.status, row.old_ns, row.new_ns, row.p]));
    await press(page, "#diff-tabs", plural);
    const printed = jlt(0, "diff", "--by", by, ...runs).split("\n").slice(1);
    const shown = await cellsOf(page);
    assert.equal(shown.length, Math.min(20, rows.length));
    shown.forEach(([name, , ...figures], index) => assert.equal(
      [...figures, name].filter(Boolean).join(" ").replace(/−/g, "-").replace(/µ/g, "u").replace(" !", ""),
      printed[index].trim().replace(/ +/g, " ")));
  }
}

async function checkFlame(page) {
  const has = async (start) => (await framesOf(page)).some((title) => title.includes(start));
  assert(await has("181 ms → 342 ms, +162 ms (+89.5%): all"), String(await framesOf(page)));
  assert(await has("161 ms → 321 ms, +160 ms (+99.4%): Main.#*#*()"));
  assert(await has("(new): fresh()") && !(await has("vanished")) && !(await has("WAITING")));
  await press(page, "#diff-widths", "Old");
  await page.reload();
  assert(await has("(gone): vanished()") && !(await has("fresh")));
  const redness = (name) => page.$eval(`#flame button[title*="${name}"]`, (frame) => {
    const [red, , blue] = getComputedStyle(frame).backgroundColor.match(/[\d.]+/g);
    return red - blue;
  });
  assert(await redness("vanished") < 0 && await redness("Main.#") > 0);
}

async function checkAddress(page, open) {
  await press(page, "#diff-tabs", "Instances");
  await press(page, "#diff-statuses", "removed 1");
  assert.deepEqual(await namesOf(page), ["vanished()"]);
  await page.goBack();
  await page.fill("#diff-search", "t.jl vanish");
  assert.deepEqual(await namesOf(page), ["vanished()"]);
  await page.fill("#diff-search", "F(t");
  await settled(page, "q=F");
  await press(page, "#changes", "old");
  await press(page, "#changes", "old");
  await press(page, "#diff-pager", "›");
  await page.click("#changes tbody tr");
  const copy = await open("t.html", new URL(page.url()).hash);
  assert.deepEqual(await namesOf(copy), [21, 22, 23, 24, 25].map((i) => `f(T${i})`));
  assert.equal(await copy.inputValue("#diff-search"), "F(t");
  assert.match(await copy.textContent("#diff-detail"), /f\(T21\).*t\.jl:7Old: 42\.0 µs\. New: 21\.0 µs\./);
  const mangled = await open("t.html", "#tab=x&status=__proto__&sort=-&page=-9&sel=y&widths=z");
  assert.equal((await namesOf(mangled))[0], "Main.#7#8()");
  assert.match(await mangled.innerText("#diff-detail"), /no such row/);
  assert.ok(await mangled.evaluate(() => scrollY) > 0, "its last key belongs to the flame graph");
}

const scenarios = {
  async runs(open) {
    const runs = ["old0.jlt", "old1.jlt", "old2.jlt", "--vs", "new0.jlt", "new1.jlt", "new2.jlt"];
    jlt(3, "diff", "--format", "html", "-o", "t.html", "--threshold", "50ms", ...runs);
    const page = await open("t.html");
    assert.equal(await page.textContent("h1"), "Compile time rose by 162 ms (+89.5%), from 181 ms to 342 ms");
    assert.match(await page.textContent("#caveats"), /2 figures grew by more than the threshold of 50ms/);
    assert.equal((await cellsOf(page))[0].at(-1), "slower !");
    const noisy = page.locator("#changes tr", { hasText: "noisy()" });
    assert.match(await noisy.locator(".bar").getAttribute("title"), /From −16\.0 ms to \+20\.0 ms/);
    const [range, zero] = [await noisy.locator(".range").boundingBox(), await noisy.locator(".zero").boundingBox()];
    assert(range.x < zero.x && zero.x < range.x + range.width);
    await checkFigures(page, runs);
    await checkFlame(page);
    await checkAddress(page, open);

    jlt(0, "export", "--format", "csv", "-o", "old.csv", "old0.jlt");
    jlt(0, "diff", "--format", "html", "-o", "csv.html", "--by", "pass", "old.csv", "new0.jlt");
    const csv = await open("csv.html");
    assert.equal((await namesOf(csv))[0], "infer (INFERENCE)");
    assert.match(await csv.textContent("#diff-flame"), /old\.csv: a CSV has no nesting/);
  },

  async extremes(open) {
    jlt(0, "diff", "--format", "html", "-o", "t.html", "large.jlt", "<b>hostile.jlt");
    const page = await open("t.html");
    assert(statSync("t.html").size < 8e6);
    const { tables, total, nodes, framesLeftOut } = await page.evaluate(() => ({
      ...comparison, names: [], tables: comparison.tables.map(({ rows, rest }) =>
        [rows.length, rows.reduce((sum, row) => sum + row[3], rest[1]), rows.reduce((sum, row) => sum + row[4], rest[2])]),
    }));
    assert.equal(tables[0][0], 5000);
    for (const [, ...sums] of tables) assert.deepEqual(sums, total.slice(3, 5));
    assert.deepEqual(nodes[0].slice(3), total.slice(3, 5));
    assert(nodes.length <= 20000 && framesLeftOut > 4000);
    assert.equal((await cellsOf(page, "tfoot"))[0][0], "(7,010 more)");

    jlt(0, "diff", "--format", "html", "-o", "hostile.html", "<b>hostile.jlt", "<b>hostile.jlt");
    const hostile = await open("hostile.html");
    for (const name of ["</script><script>alert(1)</script>", "<!--<script>", "=1+1 /* SLOT */", "__proto__"]) {
      assert((await namesOf(hostile)).includes(name), name);
      assert((await framesOf(hostile)).some((title) => title.includes(name)), name);
    }
    assert.match(await hostile.textContent("#sides"), /1 run: <b>hostile\.jlt/);
    for (const tab of await hostile.$$("#diff-tabs button").then((all) => all.keys())) {
      await hostile.locator("#diff-tabs button").nth(tab).click();
      await hostile.locator("#changes tbody tr", { hasText: "<img" }).click();
      assert.match(await hostile.textContent("#diff-detail"), /<img src=x/);
      assert.equal(await hostile.locator("img").count(), 0);
    }
  },
};

withBrowser(scenarios[scenario]).catch((error) => {
  console.error(error);
  process.exit(1);
});
