// The blind page, the matrix and the trend, in Chromium.
import assert from "node:assert/strict";
import { buildMatrix } from "../../change/matrix.ts";
import { renderBlindReview } from "../../report/html/blind_page.ts";
import { renderMatrixPage } from "../../report/html/matrix_page.ts";
import { renderTrendPage } from "../../report/html/trend_page.ts";
import { exportRun } from "../../store/export_run.ts";
import { newId, openStore } from "../../store/store.ts";
import { trendOf } from "../../workflow/trend_of.ts";
import { NO_CORPUS, project } from "../support/cli.ts";
import { accessibilityProblems, NO_BROWSER, startBrowser } from "./browser.ts";
import { casesOf, MARKUP, reviewOf, runWith, tau2Review } from "./support.ts";

const DESKTOP = { viewport: { width: 1200, height: 800 } };
const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };
const FAILS = { fails: "no" };

const texts = async (page, selector) =>
  (await page.locator(`${selector}:visible`).allInnerTexts()).map((text) => text.trim());
const boxes = (page, selector) =>
  page.locator(`${selector}:visible`).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));

async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.press("#save", "Enter")]);
  return JSON.parse(Deno.readTextFileSync(await download.path()));
}

async function blindPage(input) {
  const review = await reviewOf(
    { a: { output: "" }, b: { output: "مرحبا بك" }, [MARKUP]: { output: MARKUP } },
    { a: { output: "Hi\n" }, b: { output: "Welcome" }, [MARKUP]: {} },
  );
  for (const run of Object.values(review.runs)) {
    const { evidence } = run;
    run.evidence = (id) => ({ ...evidence(id), input });
  }
  return renderBlindReview(review, "id-1", () => true).page;
}

async function trendPage(folder, options) {
  const store = openStore(folder.path("store"));
  if (store.runs().length === 0) {
    for (const [i, cost_usd] of [0.01, 0.01, undefined, 0.02].entries()) {
      const usage = { cost_usd };
      const cases = { [MARKUP]: { samples: [{ usage }, { ...FAILS, usage }] }, late: { usage, ...i > 1 && FAILS } };
      const target = { label: MARKUP, prompt_digest: `${i > 1}`, model: `${i > 2}` };
      const run = runWith(cases, { ...newId(), target, provenance: { commit: `${i}`.repeat(40) } });
      exportRun(run, store.placeRun(run.header.id));
      if (i === 1) await store.promote(store.resolve("latest"), { baseline: "production" });
    }
  }
  return renderTrendPage(trendOf(store, options));
}

Deno.test("in Chromium", { ignore: NO_BROWSER }, async (t) => {
  await using browser = await startBrowser();
  using folder = project();
  async function visit(html, check, options = DESKTOP) {
    folder.write({ "page.html": html });
    const { page, problems } = await browser.open(folder.path("page.html"), options);
    await check(page);
    assert.deepEqual(problems, []);
    await page.close();
  }
  /** At both widths, where it must also fit and pass the accessibility check. */
  async function everywhere(html, check) {
    for (const options of [DESKTOP, PHONE]) {
      await visit(html, async (page) => {
        await check(page);
        assert.equal(await page.locator("img, a[href^=http]").count(), 0);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), options.viewport.width);
        assert.deepEqual(await accessibilityProblems(page), []);
      }, options);
    }
  }
  const blind = await blindPage([{ role: "system", content: "Be kind" }, { role: "user", content: "Hello?" }]);

  await t.step(
    "a blind page shows each text for what it is, with room for a finger",
    () =>
      everywhere(blind, async (page) => {
        const [markup, , empty, newline] = await texts(page, ".pair .text");
        assert.deepEqual([markup.startsWith("</script><img"), empty, newline], [true, "empty", "Hi↵"]);
        assert.equal(await page.getByText("مرحبا بك").evaluate((text) => getComputedStyle(text).direction), "rtl");
        assert.deepEqual(await texts(page, "article:first-child .message"), ["system\nBe kind", "user\nHello?"]);
        for (const { height } of await boxes(page, ":is(label, button)")) assert.ok(height >= 44);
      }),
  );

  await t.step("choices are made by keyboard, kept over a reload, and saved", () =>
    visit(blind, async (page) => {
      await page.press("#save", "Enter");
      assert.match(await page.innerText("#progress"), /nothing to save/);
      for (const keys of [["Space"], ["ArrowRight", "ArrowRight"]]) {
        await page.press("#next", "Enter");
        for (const key of keys) await page.keyboard.press(key);
      }
      await page.reload();
      const preferences = [{ id: MARKUP, choice: "a" }, { id: "a", choice: "tie" }];
      assert.deepEqual(await saved(page), { format: 1, review: "id-1", preferences });
    }));

  await t.step("two tabs see each other's choices, and neither loses one", () =>
    visit(blind, async (page) => {
      const [other] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void open(location.href))]);
      await other.check("[name=case-2][value=b]");
      await page.check("[name=case-1][value=a]");
      for (const tab of [page, other]) await tab.getByText("2 of 3 chosen").waitFor();
      assert.deepEqual((await saved(other)).preferences, [{ id: "a", choice: "a" }, { id: "b", choice: "b" }]);
    }));

  await t.step(
    "when storage fills up, the page says so, asks before leaving, and saves the latest choice",
    () =>
      visit(blind, async (page) => {
        await page.check("[name=case-1][value=a]");
        await page.evaluate(() => {
          for (let size = 2 ** 22, i = 0; size >= 1;) {
            try {
              localStorage.setItem(String.fromCharCode(i + 1), "x".repeat(size - 1));
              i++;
            } catch {
              size /= 2;
            }
          }
        });
        assert.ok(await page.isHidden("#not-kept"));
        await page.check("[name=case-1][value=tie]");
        assert.ok(await page.isVisible("#not-kept"));
        const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
        await Promise.all([asked, page.evaluate(() => void setTimeout(() => location.reload()))]);
        assert.deepEqual((await saved(page)).preferences, [{ id: "a", choice: "tie" }]);
      }),
  );

  await t.step({
    name: "the blind page of the tau2 pair shows the customer's words, and no tool",
    ignore: NO_CORPUS,
    async fn() {
      using tau = await tau2Review();
      await visit(renderBlindReview(tau.review, "id", () => true).page, async (page) => {
        const card = await page.locator("article", { has: page.getByText("45", { exact: true }) }).innerText();
        assert.match(card, /I need to cancel my flight[^]*just go ahead and cancel it then/);
        assert.equal(card.split("Your reservation PEP4E0 has been cancelled").length, 2);
        assert.doesNotMatch(await page.content(), /cancel_reservation|gpt-4|not recorded/);
      }, PHONE);
    },
  });

  await t.step("the matrix has one scale whatever the names, and marks the best and ties", () => {
    const passing = (label, ...passes) =>
      runWith(casesOf(6, (i) => ({ metadata: { half: i < 3 ? "a" : "b" }, ...!passes.includes(i) && FAILS })), {
        target: { label },
      });
    const runs = [passing(`${"long_".repeat(20)}${MARKUP}`, 0), passing("m", 0, 1, 3), passing("s", 0, 1, 3, 4)];
    return everywhere(renderMatrixPage(buildMatrix(runs)), async (page) => {
      const widths = (await boxes(page, "tbody tr:first-child .rate i")).map(({ width }) => Math.round(width));
      assert.deepEqual(widths, [20, 60, 80]);
      assert.deepEqual(await texts(page, "td > div"), [
        ...["1/6", "3/6", "4/6 best"],
        ...["1/3", "2/3 tied", "2/3 tied"],
        ...["0/3", "1/3", "2/3 best"],
      ]);
      for (const { right } of await boxes(page, "td > div")) assert.ok(right <= page.viewportSize().width);
    });
  });

  await t.step("a row of the matrix with a missing result has no best", () => {
    const runs = [runWith({ a: {}, b: FAILS }), runWith({ a: {}, b: { error: "down" } }, { id: "other" })];
    return visit(renderMatrixPage(buildMatrix(runs)), async (page) => {
      assert.deepEqual(await texts(page, "td > div"), ["1/2", "1/1 1 missing"]);
    });
  });

  await t.step(
    "the trend marks each event at its run, breaks at an unknown cost, and opens by keyboard",
    async () =>
      everywhere(await trendPage(folder), async (page) => {
        const drawn = (chart, part) => page.locator("figure", { hasText: chart }).locator(part).getAttribute("d");
        const marks = ["promoted", "prompt", "model"].map((kind) => drawn("Pass rate", `.mark-${kind}`));
        assert.deepEqual(await Promise.all(marks), ["M37.50 0V100", "M62.50 0V100", "M87.50 0V100"]);
        assert.equal(await drawn("Cost", ".values"), "M12.50 50.0L37.50 50.0M87.50 0.0");
        assert.match(await page.innerText("main"), /Flakiest cases[^]*passed and failed within 4 runs/);
        await page.press("summary", "Enter");
        assert.deepEqual(await texts(page, "details tr:nth-child(2) td > div"), ["1/3", "33%", "unknown"]);
      }),
  );

  await t.step(
    "the trend of a case leads with the commit at which it began to fail",
    async () =>
      everywhere(await trendPage(folder, { case: "late" }), async (page) => {
        assert.match((await texts(page, ".card b"))[0], /^It began to fail in run .*, at commit 2222222\.$/);
      }),
  );
});
