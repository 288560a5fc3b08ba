// The review in a real browser: what a reviewer sees, and where each link and key leads.
import assert from "node:assert/strict";
import { renderHtml, renderJunit } from "../../report/mod.ts";
import { NO_CORPUS, project } from "../support/cli.ts";
import { accessibilityProblems, NO_BROWSER, startBrowser } from "./browser.ts";
import { casesOf, MARKUP, reviewOf, tau2Review, tool } from "./support.ts";

const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true };
const IDS = ".case > summary > b";
const OPEN = ".case[open] > summary > b";

const [en, fr] = [{ locale: "en" }, { locale: "fr" }];
const user = (input) => ({ type: "user", input });
const says = (output) => ({ type: "model", output });
const BEFORE = {
  45: { metadata: en, output: "It costs 45", trace: [tool("find")] },
  145: { metadata: en, output: "45 days" },
  refund: {
    metadata: fr,
    output: "Back in 30 days",
    trace: [user("Refund A17"), tool("find", { order: "A17" }, "paid 50"), tool("pay", { order: "A17", amount: 50 })],
  },
  "greeting & co": { metadata: fr, samples: [{ fails: "rude", output: "what" }, { fails: "rude", output: "huh" }] },
};
const AFTER = {
  ...BEFORE,
  refund: {
    metadata: fr,
    output: "Back in 60 days",
    fails: "too slow",
    trace: [user("Refund A17"), tool("find", { order: "A17" }, "paid 50"), tool("pay", { order: "A17", amount: 500 })],
  },
  "greeting & co": { metadata: fr, samples: [{ output: "bonjour" }, { output: "salut" }] },
};
const tools = [{ name: "find", effect: "read" }, { name: "pay", effect: "write" }];
const CAP = { id: "cap", each: "calls", when: 'call.tool == "pay"', require: "call.args.amount <= 100" };

const isOnScreen = (page, selector) =>
  page.locator(selector).first().evaluate((element) => {
    const { top, left } = element.getBoundingClientRect();
    return element.checkVisibility() && element.contains(document.elementFromPoint(left + 12, top + 12));
  });
const openAll = (page) => page.evaluate(() => document.querySelectorAll("details").forEach((one) => one.open = true));
const hashOf = (page) => new URL(page.url()).hash;

Deno.test({ name: "the review in a browser", ignore: NO_BROWSER }, async (t) => {
  await using browser = await startBrowser();
  using folder = project();
  const step = (name, review, check, options) =>
    t.step(name, async () => {
      folder.write({ "page.html": renderHtml(await review) });
      const { page, problems } = await browser.open(folder.path("page.html"), options);
      const texts = (selector) =>
        page.$$eval(selector, (all) =>
          all.filter((one) => one.checkVisibility()).map((one) => one.innerText.trim().replace(/\s+/g, " ")));
      await check(page, texts);
      assert.deepEqual(problems, []);
      await page.close();
    });
  const review = await reviewOf(BEFORE, AFTER, { tools });

  await step("a cause leads to the first difference, with writes and origins marked", review, async (page, texts) => {
    assert.deepEqual(await texts("#why li"), [
      "Case refund now calls pay with another amount after the user said Refund A17",
    ]);
    await page.click("#why a");
    assert.deepEqual(await texts(".candidate .first .badge"), ["write", "other arguments"]);
    assert.deepEqual(await texts(".first .changed"), ["amount 50 from find", "amount 500 not seen earlier"]);
    assert.match((await texts(".candidate .first"))[0], /order A17 from user/);
    assert.deepEqual(await texts(".candidate .failure"), ["Fails polite: too slow"]);
    assert.deepEqual([await texts(".case del"), await texts(".case ins")], [["30"], ["60"]]);
    assert.ok(await isOnScreen(page, ".candidate .first"));
  });

  await step("the address holds the case and the filters, and Back works", review, async (page, texts) => {
    await page.selectOption("[name=slice]", "slice=locale%3Dfr");
    await page.click(".case:has-text('greeting') > summary");
    assert.equal(hashOf(page), "#case=greeting+%26+co&slice=locale%3Dfr");
    await page.reload();
    assert.deepEqual([await texts(IDS), await texts(OPEN)], [["refund", "greeting & co"], ["greeting & co"]]);
    await page.click("nav a:text('Usage')");
    assert.equal(hashOf(page), "#usage&slice=locale%3Dfr");
    await page.goBack();
    assert.deepEqual(await texts(OPEN), ["greeting & co"]);
    await page.goBack();
    assert.deepEqual([await texts(IDS), await texts(OPEN)], [["refund", "greeting & co"], []]);
    await page.goBack();
    assert.equal((await texts(IDS)).length, 4);

    await page.evaluate(() => location.hash = "case=refund&status=passing&slice=gone");
    await page.waitForSelector(".case[open]");
    assert.deepEqual(await texts(IDS), ["refund", "145", "45"]);
    await page.evaluate(() => location.hash = "case=gone");
    await page.waitForSelector("#shown:text('This page has no case gone')");
  });

  await step("Back returns to where the page was left", review, async (page) => {
    await page.locator(".finding.bad a").scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    await page.click(".finding.bad a");
    assert.ok(!await isOnScreen(page, ".finding.bad a"));
    await page.goBack();
    await page.waitForFunction((top) => scrollY === top, top);
  });

  await step("slices, tools and figures lead to their cases, and counts follow", review, async (page, texts) => {
    const leadsTo = async (link) => {
      await page.click(link);
      assert.ok(await isOnScreen(page, "#search"), link);
      return texts(IDS);
    };
    assert.deepEqual(await leadsTo("#tools a:text('1 case')"), ["refund"]);
    assert.deepEqual(await leadsTo("#tools a:has-text('find')"), ["refund", "45"]);
    assert.deepEqual(await leadsTo(".figures .good a"), ["greeting & co"]);
    assert.deepEqual(await leadsTo("#results a:text('locale=en')"), ["145", "45"]);
    const options = (name) => page.locator(`[name=${name}] option`).allTextContents();
    assert.deepEqual(await options("status"), ["any", "regressed (0)", "fixed (0)", "passing (2)"]);
    assert.deepEqual(await options("slice"), ["any", "locale=en (2)", "locale=fr (2)"]);
    assert.equal((await leadsTo("#clear")).length, 4);
  });

  await step("a search finds a name exactly, and anything else in the text", review, async (page, texts) => {
    const found = async (query) => (await page.fill("#search", query), texts(IDS));
    assert.deepEqual(await found("45"), ["45"]);
    assert.deepEqual(await found('"45"'), ["145", "45"]);
    assert.deepEqual(await found("G & C"), ["greeting & co"]);
    assert.deepEqual(await found("locale=fr"), ["refund", "greeting & co"]);
    assert.deepEqual([await found("nowhere"), await texts("#shown")], [[], ["No case matches"]]);
    await page.goBack();
    assert.equal(await page.inputValue("#search"), "");
  });

  await step("the keyboard alone finds a case and opens each of its samples", review, async (page, texts) => {
    const tabTo = async (selector) => {
      for (let presses = 0; !await page.evaluate((s) => document.activeElement.matches(s), selector); presses++) {
        assert.ok(presses < 20, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
      await page.keyboard.press("Enter");
    };
    await page.keyboard.type("/SALUT");
    await tabTo(".case > summary");
    assert.deepEqual([await texts(OPEN), await texts(".column .message .prose")], [["greeting & co"], [
      "what",
      "bonjour",
    ]]);
    await tabTo(".candidate .sample > summary");
    assert.deepEqual(await texts(".sample[open] .prose"), ["salut"]);
    await page.press(".case[open] > summary", "Space");
    assert.deepEqual([await texts(OPEN), hashOf(page)], [[], "#q=SALUT"]);
    assert.ok(await page.evaluate(() => document.activeElement.matches(".case > summary")));
    await page.press("#why a", "Enter");
    assert.match(await page.evaluate(() => document.activeElement.textContent), /^regressedrefund/);
  });

  const refunds = (...amounts) => ({ samples: amounts.map((amount) => ({ trace: [tool("pay", { amount })] })) });
  await step(
    "each finding leads to its own sample",
    reviewOf({ a: refunds(50, 50, 50, 50) }, { a: refunds(50, 5000, 50, 7000) }, { policy: { rules: [CAP] } }),
    async (page, texts) => {
      for (const [index, amount] of [5000, 7000].entries()) {
        await page.locator(".finding.bad li a").nth(index).click();
        assert.equal(hashOf(page), `#case=a&sample=${2 * index + 2}&step=1`);
        assert.deepEqual(await texts(".here dd:first-of-type"), [`${amount}`]);
        assert.ok(await isOnScreen(page, ".here"));
      }
    },
  );

  const reads = Array.from({ length: 3000 }, (_, page) => tool("find", { page }));
  const mail = tool("pay", { body: `${"Dear customer, ".repeat(600)}regards`, to: "eve@elsewhere.test", amount: 900 });
  await step(
    "a call after 3,000 reads is shown whole, and a long text hides no other argument",
    reviewOf({ a: { trace: reads } }, { a: { trace: [...reads, mail, ...reads] } }, { policy: { rules: [CAP] } }),
    async (page, texts) => {
      await page.click(".finding:has-text('cap') li a");
      assert.match((await texts(".here"))[0], /step 3001 .*more characters.* to eve@elsewhere.test/);
      assert.doesNotMatch((await texts(".here"))[0], /regards/);
      await page.click(".here .more > summary");
      assert.match((await texts(".here"))[0], /regards/);
      assert.match((await texts(".candidate .skipped"))[0], /^Left out: 2,9\d\d steps/);
      assert.equal((await texts(".command"))[0], "driftgate show run-new --case=a");
    },
  );

  const answers = (...outputs) => ({ samples: outputs.map((output) => ({ output })) });
  await step(
    "the answer that differs is shown, and each text for what it is",
    reviewOf(
      { a: answers("Hello", "Hello", "Hello"), b: { output: "Hi" }, c: { output: "Hi" }, d: { output: "مرحبا بك" } },
      { a: answers("Hello", "Go away", "Go away"), b: { output: "" }, c: { output: "Hi\n" }, d: { output: "مرحبا" } },
    ).then((review) => {
      const input = [{ role: "system", content: "Be kind" }, { role: "user", content: "Hey" }];
      for (const run of Object.values(review.runs)) {
        const { evidence } = run;
        run.evidence = (id) => ({ ...evidence(id), input });
      }
      return review;
    }),
    async (page, texts) => {
      await openAll(page);
      assert.deepEqual(await texts(".column.candidate .message > :last-child"), ["Go away", "empty", "Hi↵", "مرحبا"]);
      assert.deepEqual(await texts("[id='case=b'] > div > .message"), ["system Be kind", "user Hey"]);
      assert.equal(await page.locator("[id='case=d'] .column .prose:dir(rtl)").count(), 2);
    },
  );

  const rules = Array.from({ length: 60 }, (_, i) => `Rule ${i + 1} holds for every order.`);
  await step(
    "a change on line 48 of a prompt is in view, and the rest is folded",
    reviewOf({ a: {} }, { a: {} }).then((review) => {
      review.decision.change.changed.push("prompt");
      review.runs.baseline.header.target.prompt = rules.join("\n");
      review.runs.candidate.header.target.prompt = rules.with(47, "Rule 48 holds for no order.").join("\n");
      return review;
    }),
    async (_, texts) => {
      assert.deepEqual(await texts("#differences :is(del, ins)"), ["every", "no"]);
      assert.doesNotMatch((await texts("#differences"))[0], /Rule 20 /);
    },
  );

  // Newcombe's published example: 56/70 against 48/80 is 0.0524 to 0.3339.
  const rates = (samples, passes) => ({
    a: { metadata: en, samples: Array.from({ length: samples }, (_, i) => i < passes ? {} : { fails: "no" }) },
    b: { metadata: fr },
  });
  await step("intervals are drawn on one scale", reviewOf(rates(80, 48), rates(70, 56)), async (page) => {
    const row = page.locator(".slice", { hasText: "locale=en" });
    assert.match(await row.innerText(), /48\/80 → 56\/70\s+\+20 pts/);
    assert.equal(await row.locator(".plot").getAttribute("aria-label"), "95% interval: +5 pts to +34 pts");
    const end = Number((await page.innerText(".axis")).match(/\d+$/)[0]);
    const [plot, bar] = [await row.locator(".plot").boundingBox(), await row.locator("i").boundingBox()];
    const pointsAt = (x) => Math.round(end * (2 * (x - plot.x) / plot.width - 1));
    assert.deepEqual([pointsAt(bar.x), pointsAt(bar.x + bar.width)], [5, 34]);
    const boxes = await page.$$eval(".plot", (all) => all.map((one) => `${one.offsetLeft} ${one.offsetWidth}`));
    assert.equal(new Set(boxes).size, 1);
  });

  for (
    const [name, options] of Object.entries({ "a desktop": {}, "a dark phone": { ...PHONE, colorScheme: "dark" } })
  ) {
    await step(`it is accessible on ${name}`, review, async (page) => {
      await openAll(page);
      assert.deepEqual(await accessibilityProblems(page), []);
      const tooSmall = await page.$$eval(
        "a, summary, select, input, button",
        (all) =>
          all.filter((one) => one.checkVisibility() && Math.min(one.offsetWidth, one.offsetHeight) < 24)
            .map((one) => one.outerHTML),
      );
      const overflowing = await page.$$eval(
        "html, .card, .column",
        (all) => all.filter((one) => one.scrollWidth > one.clientWidth + 8).map((one) => one.innerText),
      );
      assert.deepEqual([tooSmall, overflowing], [[], []]);
    }, options);
  }

  await step("cases open without a script", review, async (page) => {
    await page.click("[id='case=refund'] > summary");
    assert.ok(await page.isVisible(".candidate .first"));
    assert.ok(!await page.isVisible("#search"));
  }, { javaScriptEnabled: false });

  const metadata = { [MARKUP]: MARKUP };
  const marked = await reviewOf(
    { [MARKUP]: { trace: [], metadata }, ["constructor"]: { metadata: { [MARKUP]: "b" } } },
    {
      [MARKUP]: {
        output: MARKUP,
        fails: MARKUP,
        model: MARKUP,
        metadata,
        trace: [user(MARKUP), says(MARKUP), tool(MARKUP, { [MARKUP]: MARKUP }, MARKUP)],
      },
      ["constructor"]: { error: `${MARKUP}${"x".repeat(500)}`, metadata: { [MARKUP]: "b" } },
    },
  );
  await step("users' text stays text, in the address too, and fits a phone", marked, async (page, texts) => {
    await page.click("#results .bad a");
    assert.equal((await texts(IDS)).length, 1);
    await page.click("#why a");
    await page.reload();
    assert.match((await texts(".candidate .first"))[0], /<\/script><img src=x/);
    await openAll(page);
    assert.equal(await page.locator("img, a[href^=http]").count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    const parsed = await page.evaluate((xml) => {
      const report = new DOMParser().parseFromString(xml, "application/xml");
      return [report.querySelectorAll("parsererror, img").length, report.querySelectorAll("failure").length];
    }, renderJunit(marked));
    assert.deepEqual(parsed, [0, 3]);
  }, PHONE);

  const many = (broken) => ({
    ...casesOf(9999, (i) => ({ trace: [tool("find")], fails: broken(i) ? "no" : undefined })),
    "it's last": {},
  });
  await step(
    "10,000 cases are searchable, and one without evidence gives its command",
    reviewOf(many(() => false), many((i) => i >= 9930)),
    async (page, texts) => {
      assert.match((await texts("#left-out"))[0], /the evidence of 9,800 cases\. .*driftgate show run-new --case=ID$/);
      assert.deepEqual(await texts("#shown"), ["Showing 50 of 10,000"]);
      await page.click(".finding.bad > details > summary");
      await page.click(".finding.bad a:has-text('case-09998')");
      assert.deepEqual(await texts(OPEN), ["case-09998"]);
      await page.click("#more");
      assert.deepEqual(await texts("#shown"), ["Showing 250 of 10,000"]);
      await page.fill("#search", "s last");
      await page.click(".case > summary");
      assert.deepEqual(await texts(".case .command"), [String.raw`driftgate show run-new --case='it'\''s last'`]);
    },
  );

  if (NO_CORPUS) return await t.step({ name: "the tau2 pair", ignore: true, fn() {} });
  using tau2 = await tau2Review();
  const EXPLAINED = {
    18: [/no longer calls calculate/, /^user Yes, please do it now/, /14,190/],
    29: [
      /now calls transfer_to_human_agents where it called update_res/,
      /transfer me to a human/,
      /transfer_to_human/,
    ],
    45: [/now calls cancel_reservation/, /^user Alright, just go ahead and cancel/, /cancel_reservation may write/],
  };
  for (const [name, options] of Object.entries({ desktop: { viewport: { width: 1280, height: 800 } }, phone: PHONE })) {
    await step(`the first screen of a ${name} explains each tau2 regression`, tau2.review, async (page, texts) => {
      for (const [id, patterns] of Object.entries(EXPLAINED)) {
        await page.click(`#why a:text-is('${id}')`);
        const parts = [".cause", ".candidate > div > .user", ".candidate .first"].map((part) => `.case[open] ${part}`);
        for (const [i, part] of parts.entries()) assert.match((await texts(part))[0], patterns[i]);
        for (const part of parts) assert.ok(await isOnScreen(page, part), part);
      }
      const link = page.url();
      await page.goto("about:blank");
      await page.goto(link);
      assert.ok(await isOnScreen(page, ".case[open] .candidate .first"), "by a link");
      assert.deepEqual(await texts(".case[open] :is(ins, del)"), [], "no reworded reply is marked");
      assert.match((await texts(".candidate .result"))[0], /^The last result that it had seen.*basic_economy/);
      const replies = await texts(".case[open] .candidate .message .prose");
      assert.equal(new Set(replies).size, replies.length, "the answer is not said twice");
    }, options);
  }
});
