// Opens a local file in headless Chromium, and fails on any complaint or use of the network.
"use strict";
const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** Runs `use(open)`, where `open(path, hash)` gives a loaded page. */
exports.withBrowser = async (use, { allowed = () => false } = {}) => {
  const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  const complaints = [];
  try {
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, offline: true });
    context.setDefaultTimeout(120000);
    await use(async (path, hash = "") => {
      const page = await context.newPage(), url = pathToFileURL(path).href;
      page.on("pageerror", (error) => complaints.push(error.stack));
      page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
      page.on("console", (message) => {
        if (["error", "warning"].includes(message.type()) && !allowed(message.text()))
          complaints.push(message.text());
      });
      page.on("request", (request) => {
        if (request.url() !== url && !allowed(request.url())) complaints.push(`request: ${request.url()}`);
      });
      await page.goto(url + hash);
      return page;
    });
  } finally {
    await browser.close();
    assert.deepEqual(complaints, []);
  }
};
