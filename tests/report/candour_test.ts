import assert from "node:assert/strict";
import { renderHtml } from "../../report/html/review_page.ts";
import { renderMarkdown } from "../../report/markdown.ts";
import { renderTerminal } from "../../report/terminal.ts";
import { reviewOf } from "./support.ts";

const FAILS = { fails: "rude" };
const everyFormat = (review) => [renderTerminal, renderMarkdown, renderHtml].map((render) => render(review));
const inLocale = (locale, sample = {}) => ({ ...sample, metadata: { locale } });

Deno.test("a pass that protects or checked nothing says so first, and is not painted green", async () => {
  const idle = { extends: [], rules: [{ id: "idle", when: false, require: true }] };
  for (
    const [review, words] of [
      [
        await reviewOf({ a: FAILS }, { a: FAILS }, { policy: { rules: [{ id: "mine", require: true }] } }),
        /Nothing passes on either side/,
      ],
      [await reviewOf({ a: {} }, { a: {} }, { policy: idle }), /Every rule was skipped/],
    ]
  ) {
    const [terminal, markdown, html] = everyFormat(review);
    assert.equal(review.decision.verdict, "pass");
    assert.match(terminal.split("\n")[3], words);
    assert.match(markdown.split("\n")[2], words);
    assert.ok(markdown.startsWith("## ⚠️"));
    assert.match(html.match(/class="verdict warn"[^]*?<\/h1>/)[0], words);
  }
});

Deno.test("one's own skipped rules stand apart from the built-in ones, and the policy is named", async () => {
  const policy = { rules: [{ id: "mine", when: false, require: true }] };
  const texts = everyFormat(await reviewOf({ a: {} }, { a: {} }, { policy }));
  assert.match(texts[0], /skipped mine \(your policy/);
  assert.doesNotMatch(texts[0], /new-cases-pass/);
  assert.match(texts[1], /of your policy.*\n\n- `mine`\n\n/);
  assert.doesNotMatch(texts[1], /new-cases-pass/);
  assert.match(texts[2], /Rules of your policy that selected nothing[^<]*<\/b><ul><li>mine<\/li><\/ul>/);
  for (const text of texts) assert.match(text, /Policy: release.yaml/);
});

Deno.test("a waiver with no subject or expiry is called that", async () => {
  const waivedBy = async (limit) => {
    const policy = { exceptions: [{ rule: "no-regressions", reason: "temp", ...limit }] };
    return everyFormat(await reviewOf({ a: {} }, { a: FAILS }, { policy }));
  };
  for (const text of await waivedBy({})) assert.match(text, /waived for every subject, with no expiry: temp/);
  for (const text of await waivedBy({ subject: "a" })) assert.match(text, /waived: temp/);
});

Deno.test("noise comes with its evidence, and a slice that wholly broke is no noise", async () => {
  const side = (first, second, locale, more) => ({
    a: inLocale("fr", first),
    b: inLocale(locale, first),
    c: inLocale("en", second),
    d: inLocale("en", second),
    e: inLocale("en"),
    ...more,
  });
  const review = (locale, before, after) => reviewOf(side({}, FAILS, locale, before), side(FAILS, {}, locale, after));
  assert.match(renderTerminal(await review("en")), /looks noisy: 2 cases broke and 2 were fixed, on one sample each/);
  const [terminal, , html] = everyFormat(await review("fr"));
  assert.doesNotMatch(terminal, /noisy/);
  assert.match(html, /Worst slice<\/dt><dd><a href="#slice=locale%3Dfr">locale=fr 2\/2 → 0\/2</);
  // It takes four such cases for the interval to leave zero.
  const twoMore = (result) => ({ f: inLocale("fr", result), g: inLocale("fr", result) });
  const [, , wider] = everyFormat(await review("fr", twoMore({}), twoMore(FAILS)));
  assert.match(wider, /p = [\d.]+\*<[^]*\* Chance is not ruled out/);
  const fixedBeside = await review("fr", { f: inLocale("fr", FAILS) }, { f: inLocale("fr") });
  assert.doesNotMatch(renderTerminal(fixedBeside), /noisy/);
});

Deno.test("usage over different repeats is compared sample for sample", async () => {
  const spending = (repeats, cost_usd) => ({
    a: { samples: Array(repeats).fill({ usage: { input_tokens: 6, output_tokens: 4, cost_usd } }) },
  });
  const review = await reviewOf(spending(5, 1), spending(1, 4), { projected_calls: 10 });
  review.decision.change.baseline.repeats = 5;
  for (const runs of [review.runs, undefined]) {
    const [terminal, , html] = everyFormat({ ...review, runs });
    assert.match(terminal, /tokens 10 → 10, cost \$1.00 → \$4.00 \(baseline scaled .*10 calls: \$10.00 → \$40.00/);
    assert.match(html, /Tokens and cost: baseline scaled/);
  }
  assert.doesNotMatch(renderTerminal(await reviewOf(spending(2, 1), spending(2, 1))), /scaled/);
});

Deno.test("tokens of which half is unknown are not recorded", async () => {
  const half = { a: { usage: { input_tokens: 6 } } };
  assert.match(renderTerminal(await reviewOf(half, half)), /Usage: not recorded/);
});
