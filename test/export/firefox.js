// firefox.js [PAGE ADDRESS SELECTOR TEXT]...: opens each page at its address in headless Firefox.
// The first match of the selector must be drawn and hold the text, and the page must not complain.
"use strict";
const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

/** Firefox has no business on the network. */
const QUIET = {
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "toolkit.telemetry.enabled": false,
};

/** Runs `use(open)`, where `open(path, hash)` gives a loaded page of Puppeteer's. */
async function withFirefox(use) {
  const executablePath = execSync("command -v firefox-esr", { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox: QUIET,
    defaultViewport: { width: 1280, height: 900 },
    timeout: 120000,
  });
  const complaints = [];
  try {
    await use(async (path, hash = "") => {
      const page = await browser.newPage();
      page.on("pageerror", (error) => complaints.push(error.stack));
      page.on("console", (message) => ["error", "warn"].includes(message.type()) && complaints.push(message.text()));
      await page.goto(pathToFileURL(path).href + hash, { timeout: 120000 });
      return page;
    });
  } finally {
    await browser.close();
    assert.deepEqual(complaints, []);
  }
}
exports.withFirefox = withFirefox;

async function checkViews(open, views) {
  assert.ok(views.length >= 4);
  while (views.length) {
    const [path, hash, selector, text] = views.splice(0, 4), page = await open(path, hash);
    const shown = await page.$eval(selector, (found) => (found.getBoundingClientRect().height ? found.textContent : ""));
    assert.ok(shown.includes(text), `${path}${hash}: ${selector} has "${shown.slice(0, 200)}", not "${text}"`);
    await page.close();
  }
}

if (require.main === module) withFirefox((open) => checkViews(open, process.argv.slice(2)));
