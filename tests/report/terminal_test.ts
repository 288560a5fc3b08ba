import assert from "node:assert/strict";
import { renderTerminal } from "../../report/terminal.ts";
import { casesOf, MARKUP, reviewOf, tool } from "./support.ts";

Deno.test("a regression shows its rule, slice, assertion and word diff", async () => {
  const cases = (fr) => ({ en: { metadata: { locale: "en" } }, fr: { metadata: { locale: "fr" }, ...fr } });
  const review = await reviewOf(
    cases({ output: "Back in 30 days" }),
    cases({ output: "Back in 60 days", fails: "rude" }),
  );
  const text = renderTerminal(review);
  assert.match(text, /^BLOCK .*\n2 → 1 of 2 passing, 1 regressed, 0 fixed\n/);
  assert.match(text, /block +no-regressions \[fr\]/);
  assert.match(text, /locale=fr +1\/1 → 0\/1/);
  assert.match(text, /Regressed\n +fr: rude\n +Back in \[-30-\]\{\+60\+\} days/);
  assert.doesNotMatch(text, /skipped/);
  assert.match(text, /Usage: not recorded/);
  assert.ok(!text.includes("\x1b"));
  assert.ok(renderTerminal(review, { color: true }).startsWith("\x1b[31mBLOCK"));
  assert.match(renderTerminal({ ...review, runs: undefined }), /\[fr\]: passed 1\/1, now 0\/1 .*fails polite\n/);
});

Deno.test("with repeats, the diff is of a sample that failed", async () => {
  const polite = { output: "yes please" };
  const review = await reviewOf(
    { a: { samples: Array(12).fill(polite) } },
    { a: { samples: [polite, ...Array(10).fill({ output: "no please", fails: "rude" }), polite] } },
  );
  assert.match(renderTerminal(review), /12 → 2 of 12 samples passing[^]*\[-yes-\]\{\+no\+\} please/);
});

Deno.test("a new write tool comes first, and a hand-off shows when the text is the same", async () => {
  const tools = [{ name: "a_find", effect: "read" }, { name: "z_pay", effect: "write" }];
  const review = await reviewOf(
    { a: { model: "small", trace: [tool("b_old")] } },
    { a: { model: "large", trace: [tool("a_find"), tool("z_pay")] } },
    { tools },
  );
  const text = renderTerminal(review);
  assert.match(text, /1 → 2 tool calls/);
  assert.match(text, /Tools\n +z_pay +new write tool.*\n +a_find .*\n +b_old /);
  assert.match(text, /small → large +in 1 case/);
});

Deno.test("an error shows its cause, and a rule in error its reason", async () => {
  const error = `exit 1: Traceback\n${"  File agent.py\n".repeat(100)}KeyError: 'order'`;
  const policy = { rules: [{ id: "cheap", require: "summary.candidate.cost_usd < 1.0" }] };
  const text = renderTerminal(await reviewOf({ a: {}, b: {} }, { a: { error }, b: {} }, { policy }));
  assert.match(text, /^INCONCLUSIVE/);
  assert.match(text, /a \(candidate\): exit 1.*KeyError: 'order'/);
  assert.match(text, /rule cheap could not be evaluated: .*cost_usd/);
});

Deno.test("waived findings, and expired and unused exceptions, stay visible", async () => {
  const exceptions = [
    { rule: "no-regressions", subject: "a", reason: "Agreed in review" },
    { rule: "no-regressions", subject: "b", reason: "Old", expires: "2026-12-31" },
    { rule: "no-regressions", subject: "gone", reason: "Stale" },
  ];
  const failing = { fails: "rude" };
  const text = renderTerminal(await reviewOf({ a: {}, b: {} }, { a: failing, b: failing }, { policy: { exceptions } }));
  assert.match(text, /waived +no-regressions \[a\].*Agreed in review/);
  assert.match(text, /block +no-regressions \[b\].*expired on 2026-12-31/);
  assert.match(text, /unused .* for gone/);
});

Deno.test("the baseline's age and commit show, with advice to promote after a fix", async () => {
  const options = { commit: "0123456789abcdef", promoted: { name: "production" } };
  const text = renderTerminal(await reviewOf({ a: { fails: "rude" } }, { a: {} }, options));
  assert.match(text, /Baseline: production \(old-bot\), 10 days old, commit 0123456\n/);
  assert.match(text, /driftgate promote run-new --baseline production/);
  assert.doesNotMatch(renderTerminal(await reviewOf({ a: {} }, { a: {} }, options)), /promote/);
});

Deno.test("only flips in both directions bring the advice to confirm", async () => {
  const failing = { fails: "rude" };
  const noisy = await reviewOf({ a: {}, b: failing, c: failing }, { a: failing, b: {}, c: {} });
  assert.match(renderTerminal(noisy), /looks noisy.*--confirm/);
  assert.doesNotMatch(renderTerminal(await reviewOf({ a: {} }, { a: failing })), /noisy/);
});

Deno.test("partial usage says so, and a projection is a scenario estimate", async () => {
  const spent = { usage: { input_tokens: 1000, output_tokens: 500, cost_usd: 0.02 } };
  const text = renderTerminal(await reviewOf({ a: {}, b: {} }, { a: spent, b: {} }, { projected_calls: 1000 }));
  assert.match(text, /tokens not recorded → 1,500 \(partial: 1 of 2 samples\)/);
  assert.match(text, /Scenario estimate for 1,000 calls: not recorded → \$20\.00 \(partial/);
});

Deno.test("a thousand regressions fit one screen", async () => {
  const side = (fails) =>
    casesOf(
      1000,
      (i) => ({ fails, output: `${fails} `.repeat(500), trace: [tool(`${fails}${i}`)], metadata: { k: i % 20 } }),
    );
  const lines = renderTerminal(await reviewOf(side(undefined), side("rude"))).split("\n");
  assert.ok(lines.length <= 40, `${lines.length} lines`);
  assert.ok(lines.every((line) => line.length < 200));
});

Deno.test("users' text cannot steer a terminal or a CI runner", async () => {
  const id = `::warning::${MARKUP}`;
  const review = await reviewOf({ [id]: {} }, {
    [id]: { output: `\x1b[2J##[error]`, fails: MARKUP, trace: [tool(id)] },
  });
  const text = renderTerminal(review);
  assert.ok(!text.includes("\x1b") && !text.includes("\r") && !text.includes("##["));
  assert.doesNotMatch(text, /^\s*::/m);
});
