// Opens a review in a new Chromium, finds a case, opens it, and prints the milliseconds from the start of loading.
import assert from "node:assert/strict";
import { startBrowser } from "../../tests/report/browser.ts";

const [file, id] = Deno.args;
await using browser = await startBrowser();
const { page, problems } = await browser.open(Deno.realPathSync(file));
await page.fill("#search", id);
await page.click(".case > summary");
// The second frame starts once the first is painted.
const ms = await page.evaluate(
  "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))",
);
assert.deepEqual([await page.innerText(".case[open] > summary > b"), problems], [id, []]);
assert.ok(await page.isVisible(".case[open] .call"));
console.log(ms);
