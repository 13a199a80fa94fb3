// page_report.js SCENARIO JLT INPUT: holds what t.html shows equal to what jlt prints for INPUT.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { withBrowser } = require("./browser.js");

const [scenario, program, input] = process.argv.slice(2);
const jlt = (...words) => execFileSync(program, [...words, input], { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
const json = (...words) => JSON.parse(jlt(...words, "--format", "json", "--top", "all"));
const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const texts = (page, selector) => page.locator(selector).allTextContents();
const show = (page, view) => page.evaluate((hash) => new Promise((done) => {
  addEventListener("hashchange", done, { once: true });
  location.hash = hash;
}).then(() => {}), `${new URLSearchParams(view)}&n=${++show.count}`);
show.count = 0;

/** A figure as it is shown must be the exact one, rounded to its last digit. */
function assertFigure(shown, exact, what) {
  const [, digits, unit] = /^([\d,.]*) ?(.*)$/.exec(shown);
  const scale = { "": 1, "%": 0.01, ns: 1, µs: 1e3, ms: 1e6, s: 1e9 }[unit];
  const step = scale * 10 ** -(digits.split(".")[1]?.length ?? 0);
  assert.ok(Math.abs(digits.replaceAll(",", "") * scale - exact) <= step * 0.501, `${what}: ${shown} is not ${exact}`);
}

/** A name that is too long for a table is compared by its start. */
function assertName(shown, name, what) {
  assert.ok(shown.includes(name.slice(0, 150)), `${what}: ${shown} is not ${name}`);
}

const isInstance = (row) => !/^(\[.*\]|)$/s.test(row.instance ?? row.method);
const SELF = { self: "self_ns", share: "share" }, CALLEES = { ...SELF, "with callees": "with_callees_ns" };
const TIME = { time: "total_ns", share: "share" };

/** By tab: the option of --by or the key in the whole report, the key of a row's name, and its figures. */
const TABS = {
  instances: ["--by=instance", "instance", CALLEES, isInstance],
  other: ["--by=instance", "instance", CALLEES, (row) => !isInstance(row)],
  methods: ["--by=method", "method", { ...CALLEES, instances: "instances" }, isInstance],
  passes: ["--by=pass", "zone", { ...SELF, total: "total_ns", longest: "max_ns", spans: "count" }],
  subsystems: ["--by=subsystem", "subsystem", { ...SELF, spans: "count" }],
  cells: ["--by=cell", "zone", SELF],
  packages: ["--by=package", "package", { ...SELF, compile: "compile_ns" }, (row) => row.package !== "[outside]"],
  call_sites: ["--by=call-site", "caller", { ...TIME, calls: "count" }],
  invalidations: ["--by=invalidation", "definition", { ...TIME, times: "recompiles" }],
  statements: ["--by=statement", "package", SELF],
  files: ["--by=file", "file", { ...TIME, "front end": "front_end_ns" }],
  headers: ["--by=header", "header", { time: "with_callees_ns", self: "self_ns", included: "inclusions" }],
  all_templates: ["--by=template", "template", { time: "time_ns", count: "count", files: "files" }],
  steps: ["--by=step", "step", { work: "work_ns", CPU: "cpu_ns" }],
  templates: ["templates", "template", { time: "time_ns", count: "count" }],
  chain: ["chain", "step", { "on chain": "chain_ns", share: "share" }],
  recompiled: ["recompiled", "instance", { times: "recompiles" }],
  repeated: ["repeated", "instance", { time: "with_callees_ns", files: "files" }],
  discarded: ["discarded", "method", { time: "self_ns", instances: "instances" }],
  outliers: ["outliers", "zone", { ...SELF, usual: "usual_ns" }],
  processes: ["processes", "command", { wall: "wall_ns", CPU: "cpu_ns" }],
};

/** The first page and the last of each tab that the report has rows for, and no other tab. */
async function checkRankings(page, report, required) {
  const has = { packages: report.wall, files: report.files, steps: report.steps };
  Object.assign(has, { call_sites: has.packages, invalidations: has.packages, statements: has.packages, headers: has.files, all_templates: has.files });
  const seen = [];
  for (const [tab, [source, nameKey, figures, keep = () => true]] of Object.entries(TABS)) {
    if (tab in has && !has[tab]) continue;
    const rows = (source.startsWith("--") ? json("report", source) : report[source] ?? []).filter(keep);
    if (!rows.length) continue;
    seen.push(tab);
    for (const number of new Set([1, Math.ceil(Math.min(rows.length, 20000) / 20)])) {
      await show(page, { tab, page: number });
      const [headings, ...lines] = await page.$$eval("#table tr", (all) => all.map((line) => [...line.cells].map((cell) => cell.textContent)));
      const expected = rows.slice(20 * (number - 1), 20 * number);
      assert.equal(lines.length, expected.length, tab);
      expected.forEach((row, i) => {
        assertName(lines[i].join(" "), row[nameKey] ?? "", tab);
        for (const [heading, key] of Object.entries(figures)) assertFigure(lines[i][headings.indexOf(heading)], row[key] ?? 0, `${tab}, ${heading}`);
      });
      assert.doesNotMatch(await page.textContent("#detail"), /no such thing/, tab);
    }
  }
  assert.equal(await page.locator("#tabs button").count(), seen.length);
  for (const tab of required) assert.ok(seen.includes(tab), tab);
}

async function checkOpening(page, text) {
  const totals = /\S+ \S+ in timed blocks, (([\d,]+) instances) of [\d,]+ methods/.exec(text);
  assert.ok((await page.textContent("#totals")).startsWith(totals[0].replace(" us", " µs")));
  const findings = [...text.matchAll(/^ {2}\* (.*(\n {4}.*)*)/gm)].map((match) => oneLine(match[1]));
  const shown = await texts(page, "#findings li");
  assert.ok(findings.length);
  assert.deepEqual(shown.map((each) => oneLine(each.replace(/Show in [^›]*›/, ""))), findings);
  for (const [i, finding] of findings.entries()) {
    const link = page.locator("#findings a").nth(i);
    await link.click();
    if (/wall time/.test(await link.textContent())) continue;
    assert.equal(await page.locator("#table [aria-current]").count(), 1, finding);
    const words = (await page.textContent("#detail h3")).replace(/^\[\w+ /, "").match(/\w+/g);
    assert.ok(words.some((word) => finding.includes(word)), `${words} is not the evidence for: ${finding}`);
  }
  await show(page, { tab: "instances" });
  assert.ok((await page.textContent("#table-pager")).startsWith(totals[1]));
}

/** The lines of one of the panel's lists, all of them: [name, figures]. */
function listed(page, title) {
  return page.$$eval("#detail .parts", (all, wanted) => {
    const list = all.find((each) => each.firstChild.firstChild.textContent === wanted);
    while (list && !list.lastChild.hidden) list.lastChild.click();
    return [...list?.querySelectorAll(".part") ?? []].map((line) => [line.firstChild.textContent, line.lastChild.textContent.split(" · ")]);
  }, title);
}

async function checkList(page, title, rows, nameKey, figureKeys) {
  const lines = await listed(page, title);
  assert.equal(lines.length, rows.length, title);
  rows.forEach((row, i) => {
    // Equal figures may come in either order.
    const ties = rows.filter((other) => other[figureKeys.at(-1)] === row[figureKeys.at(-1)]);
    if (ties.length > 1) return;
    assertName(lines[i][0], row[nameKey], title);
    figureKeys.forEach((key, at) => assertFigure(lines[i][1].at(at - figureKeys.length), row[key] ?? 0, title));
  });
}

async function checkWhy(page, instance) {
  const why = json("why", instance);
  await show(page, { sel: `instance:${instance}` });
  await checkList(page, "Chain: each needed the next", why.chain.length > 1 ? why.chain : [], "instance", ["with_callees_ns"]);
  await checkList(page, "Callees that it was the first to need", why.callees, "instance", ["self_ns", "with_callees_ns"]);
  await checkList(page, "All that it pulled in, by method", why.pulled_in, "method", ["self_ns"]);
  await checkList(page, "Its phases", why.phases, "subsystem", ["self_ns"]);
  const compiles = await texts(page, ".compiles li");
  assert.equal(compiles.length, why.compiles.length);
  why.compiles.forEach(({ reason, trigger, detail, line }, i) => {
    for (const part of [reason === "unknown" ? "" : reason, trigger, detail, line ? `:${line}` : ""]) assertName(compiles[i], part, instance);
  });
  return why;
}

async function follow(page, text, title) {
  await page.locator("#detail a").filter({ hasText: text }).first().click();
  assert.match(await page.textContent("#detail h3"), title);
}

const scenarios = {
  async julia(page, report) {
    const lines = await page.$$eval("#wall li", (all) => all.map((line) => [...line.children].map((part) => part.textContent)));
    assert.equal(lines.length, report.wall.length);
    report.wall.forEach((phase, i) => {
      assertFigure(lines[i][2], phase.wall_ns, phase.phase);
      assertFigure(lines[i][3], phase.share, phase.phase);
    });
    await checkRankings(page, report, ["packages", "call_sites", "invalidations", "statements", "recompiled"]);
    assert.ok((await checkWhy(page, "Main.total(Vector{Int64})")).callees.length);
    const others = report.instances.filter((row) => row.instance.startsWith("Base.")).slice(0, 8);
    for (const { instance } of others) await checkWhy(page, instance);
    assert.ok((await checkWhy(page, "Main.power(Val{3}, Float64)")).chain.length > 1);
    await follow(page, "s.jl:13", /^\[call in Main\.every/);
    await follow(page, "Val{", /^Main\.power\(/);
    await follow(page, /^Main\.power$/, /^Main\.power$/);
    await follow(page, /^Main$/, /^Main$/);
    await checkWhy(page, "Main.outer(Vector{Int64})");
    await follow(page, "Main.weight(Int64)", /^\[definition Main\.weight/);
    await follow(page, "Main.outer", /^Main\.outer/);

    await show(page, { tab: "instances", q: "Main.twice" });
    assert.deepEqual((await texts(page, "#table td:nth-child(5)")).sort(), ["s.jl:7", "s.jl:9"]);
    for (const place of ["s.jl:7", "s.jl:9"]) {
      await page.locator("#table").getByText(place).click();
      assert.match(await page.textContent("#detail"), new RegExp(`Defined at \\S*${place}`));
    }
    await follow(page, /^Main\.twice$/, /^Main\.twice$/);
    assert.match(await page.textContent("#detail"), /Defined at s\.jl:[79], s\.jl:[79]\./);
  },

  async build(page, report, text) {
    assert.ok(oneLine(text).includes(await page.textContent("#wall p")));
    await checkRankings(page, report, ["files", "headers", "templates", "steps", "chain", "repeated"]);
    for (const [kind, row] of [["method", json("report", "--by=method")[0]], ["template", report.templates[0]]]) {
      await show(page, { sel: `${kind}:${row[kind]}` });
      const payers = [1, 2].map((n) => ({ file: row[`file_${n}`], ns: row[`file_${n}_ns`] })).filter(({ file }) => file);
      await checkList(page, "Files that paid most for it", payers, "file", ["ns"]);
    }
    await show(page, { sel: "file:a.cpp" });
    const ofFile = json("why", "a.cpp").headers.find((row) => row.header === "lib.h");
    assertFigure((await listed(page, "Its costliest headers")).find(([name]) => name === "lib.h")[1][0], ofFile.with_callees_ns, "lib.h");
    await follow(page, "lib.h", /^lib\.h$/);
    await follow(page, "<vector>", /^<vector>$/);
    await checkList(page, "Included through", json("why", "<vector>").include_chains, "chain", ["total_ns"]);
    await follow(page, "b.cpp", /^b\.cpp$/);
  },

  async traces(page, report, text) {
    const lines = await page.$$eval("#summaries li", (all) => all.map((line) => [...line.children].map((part) => part.textContent)));
    const shown = lines.map(([, , time, share]) => `${time.replace("µ", "u")} ${share}`);
    const tables = text.split("\n\n").filter((table) => /^.* (Files|Headers, with|Templates that)/.test(table));
    const printed = tables.flatMap((table) => table.split("\n").filter((line) => !/ other \(/.test(line)).slice(1, 6));
    assert.deepEqual(shown, printed.map((line) => oneLine(line).split(" ", 3).join(" ")));
    await checkRankings(page, report, ["files", "headers", "templates"]);
    await checkWhy(page, report.instances.find(isInstance).instance);
  },
};

withBrowser(async (open) => {
  const page = await open("t.html"), text = jlt("report");
  await checkOpening(page, text);
  await scenarios[scenario](page, json("report"), text);
});
