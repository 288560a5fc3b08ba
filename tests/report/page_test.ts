import assert from "node:assert/strict";
import { buildMatrix } from "../../change/matrix.ts";
import { renderBlindReview } from "../../report/html/blind_page.ts";
import { renderMatrixPage } from "../../report/html/matrix_page.ts";
import { renderHtml, renderJunit } from "../../report/mod.ts";
import { project } from "../support/cli.ts";
import { NO_BROWSER, startBrowser } from "./browser.ts";
import { casesOf, MARKUP, reviewOf, runWith, tool } from "./support.ts";

const [en, fr] = [{ locale: "en" }, { locale: "fr" }];
const BEFORE = {
  steady: { metadata: en },
  refund: { metadata: fr, output: "Back in 30 days", trace: [tool("find"), tool("ask"), tool("pay", { amount: 5 })] },
  greeting: { metadata: fr, samples: [{ fails: "rude", output: "what" }, { fails: "rude", output: "huh" }] },
};
const AFTER = {
  steady: { metadata: en },
  refund: {
    metadata: fr,
    output: "Back in 60 days",
    fails: "too slow",
    trace: [tool("find"), tool("pay", { amount: 50 }), tool("mail")],
  },
  greeting: { metadata: fr, samples: [{ output: "bonjour" }, { output: "salut" }] },
};

Deno.test({ name: "in a browser", ignore: NO_BROWSER }, async (t) => {
  await using browser = await startBrowser();
  using folder = project();
  const step = (name, html, check, options) =>
    t.step(name, async () => {
      folder.write({ "page.html": html });
      const { page, problems } = await browser.open(folder.path("page.html"), options);
      await check(page, async (selector) =>
        (await page.locator(`${selector}:visible`).allInnerTexts()).map((text) => text.trim()));
      assert.deepEqual(problems, []);
      await page.close();
    });
  const ID = ".case > summary > b";
  const review = await reviewOf(BEFORE, AFTER);

  await step(
    "a finding leads to its evidence, even when a filter hides it",
    renderHtml(review),
    async (page, texts) => {
      assert.deepEqual(await texts("#verdict"), ["BLOCK"]);
      assert.match((await texts(".rule"))[0], /require: case\.status != "regressed"/);
      await page.click("button[value=passing]");
      await page.click(".finding.bad a");
      assert.deepEqual([await texts(".case .text del"), await texts(".case .text ins")], [["30"], ["60"]]);
      assert.deepEqual(await texts(".step .badge"), ["removed", "changed", "added"]);
      assert.match((await texts(".case table"))[0], /polite\s+passed\s+failed too slow/);
    },
  );

  await step("cases are filtered and opened by keyboard", renderHtml(review), async (page, texts) => {
    assert.deepEqual(await texts(ID), ["refund", "greeting", "steady"]);
    await page.selectOption("#slice", { label: "locale=fr" });
    assert.deepEqual(await texts(ID), ["refund", "greeting"]);
    await page.press("button[value=regressed]", "Enter");
    assert.deepEqual(await texts(ID), ["refund"]);
    await page.press("button[value='']", "Enter");
    await page.keyboard.type("/SALUT");
    assert.deepEqual(await texts(ID), ["greeting"]);
    await page.press(".case:visible > summary", "Enter");
    assert.deepEqual(await texts(".text summary"), ["#1 failed", "#2 failed", "#1 passed", "#2 passed"]);
  });

  // Newcombe's published example: 56/70 against 48/80 is 0.0524 to 0.3339.
  const rates = (samples, passes) => ({
    a: { metadata: en, samples: Array.from({ length: samples }, (_, i) => i < passes ? {} : { fails: "no" }) },
    b: { metadata: fr },
  });
  await step(
    "a slice has k/n and its interval",
    renderHtml(await reviewOf(rates(80, 48), rates(70, 56))),
    async (page) => {
      const row = page.locator(".slice", { hasText: "locale=en" });
      assert.match(await row.innerText(), /48\/80 → 56\/70\s+\+20 pts/);
      assert.equal(await row.locator(".plot").getAttribute("aria-label"), "95% interval: +5 pts to +34 pts");
    },
  );

  const metadata = { [MARKUP]: MARKUP };
  const marked = await reviewOf(
    { [MARKUP]: { trace: [], metadata }, ["constructor"]: { metadata: { [MARKUP]: "b" } } },
    {
      [MARKUP]: { output: MARKUP, fails: MARKUP, model: MARKUP, metadata, trace: [tool(MARKUP, { [MARKUP]: MARKUP })] },
      ["constructor"]: { error: `${MARKUP}${"x".repeat(500)}`, metadata: { [MARKUP]: "b" } },
    },
  );
  await step("users' text stays text, and fits a dark phone", renderHtml(marked), async (page, texts) => {
    await page.evaluate(() => document.querySelectorAll("details").forEach((details) => details.open = true));
    assert.equal(await page.locator("img, a[href^=http]").count(), 0);
    assert.ok((await texts(".case .text ins")).join("").includes("</script><img src=x"));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(15, 18, 23)");
    const parsed = await page.evaluate((xml) => {
      const report = new DOMParser().parseFromString(xml, "application/xml");
      return [report.querySelectorAll("parsererror, img").length, report.querySelectorAll("failure").length];
    }, renderJunit(marked));
    assert.deepEqual(parsed, [0, 3]);
  }, { viewport: { width: 375, height: 700 }, colorScheme: "dark" });

  const trace = Array.from({ length: 8 }, (_, i) => tool(`tool${i}`, { i }));
  const many = (broken) =>
    casesOf(10_000, (i) => ({ trace, output: "語".repeat(900), fails: broken(i) ? "no" : undefined }));
  const large = renderHtml(await reviewOf(many(() => false), many((i) => i >= 9930)));
  await step("10,000 cases are searchable, the regressed first", large, async (page, texts) => {
    assert.ok(new Blob([large]).size < 10_000_000);
    assert.match((await texts("#left-out"))[0], /Left out: the evidence of 9,800 cases\./);
    assert.deepEqual(await texts("#shown"), ["Showing 50 of 10000"]);
    await page.click(".finding.bad > details > summary");
    await page.click(".finding.bad a:has-text('case-09999')");
    assert.deepEqual(await texts(".case[open] > summary > b"), ["case-09999"]);
    await page.click("#more");
    assert.deepEqual(await texts("#shown"), ["Showing 250 of 10000"]);
    await page.fill("#search", "case-07777");
    assert.deepEqual(await texts(".case > b"), ["case-07777"]);
  });

  const blind = renderBlindReview(review, "id-1", () => false);
  await step("a blind review keeps and saves preferences", blind.page, async (page, texts) => {
    assert.deepEqual(await texts(".pair .text"), ["bonjour", "what", "Back in 60 days", "Back in 30 days"]);
    assert.deepEqual(blind.key.cases[1], { id: "refund", a: "candidate", b: "baseline" });
    await page.check("[name=case-1][value=b]");
    await page.reload();
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    const saved = JSON.parse(Deno.readTextFileSync(await download.path()));
    assert.deepEqual(saved, { format: 1, review: "id-1", preferences: [{ id: "refund", choice: "b" }] });
  });

  const matrix = buildMatrix([review.runs.baseline, runWith({ ...AFTER, steady: { metadata: en, error: "down" } })]);
  await step("the matrix shows what is missing", renderMatrixPage(matrix), async (_, texts) => {
    assert.match((await texts("tr"))[2], /locale=en\s+1\/1\s+0\/0 1 missing/);
    assert.match((await texts("p"))[0], /^No winner/);
  });
});

Deno.test("a blind page is the same whichever side is the baseline", async () => {
  const forward = renderBlindReview(await reviewOf(BEFORE, AFTER), "id", () => true);
  const backward = renderBlindReview(await reviewOf(AFTER, BEFORE), "id", () => false);
  assert.equal(forward.page, backward.page);
  assert.doesNotMatch(forward.page, /old-bot|new-bot|run-old|run-new|candidate/i);
});

Deno.test("huge outputs and traces give a small page that says what it left out", async () => {
  const side = (word) =>
    casesOf(3, () => ({
      output: `${word} `.repeat(250_000),
      trace: Array.from({ length: 5000 }, (_, i) => tool("step", { [word]: i })),
    }));
  const page = renderHtml(await reviewOf(side("old"), side("new")));
  assert.ok(page.length < 500_000, `${page.length} characters`);
  assert.match(page, /characters left out[^]*Left out: 4,880 more rows/);
});

Deno.test("steps beside a trace that was not recorded are not called new", async () => {
  const page = renderHtml(await reviewOf({ a: {} }, { a: { trace: [tool("find")] } }));
  assert.match(page, /Baseline, no trace recorded/);
  assert.doesNotMatch(page, /step marked/);
});
