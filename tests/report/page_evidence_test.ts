// What the review holds: no blocking finding loses its evidence, whatever else is left out.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { renderHtml } from "../../report/mod.ts";
import { at, section, words } from "./page_text.ts";
import { casesOf, reviewOf, tool } from "./support.ts";

const cap = (id, name) => ({ id, each: "calls", when: `call.tool == "${name}"`, require: "call.args.amount <= 100" });
const POLICY = { policy: { rules: [cap("cap", "pay"), cap("late", "credit")] } };

const linksIn = (html) => Array.from(html.matchAll(/href="#(case=[^"]*)"/g), ([, address]) => address);

Deno.test("two passing cases that start to write are held among 600, of which 230 were fixed", async () => {
  const tools = [{ name: "refund", effect: "write" }];
  const before = casesOf(600, (i) => ({ fails: i < 230 ? "no" : undefined, trace: i ? [] : [tool("refund")] }));
  const after = casesOf(600, (i) => ({ trace: i > 0 && i < 598 ? [] : [tool("refund", { order: `B${i}` })] }));
  const page = renderHtml(await reviewOf(before, after, { tools }));
  const links = linksIn(page.match(/<details class="card pad finding bad"[^]*?<\/ul>/)[0]);
  assert.deepEqual(links.map((link) => at(page, link).match(/refund write .*?order (\w+)/)[1]), ["B598", "B599"]);
});

Deno.test("a tool that is new, or no longer called, leads to a call of it", async () => {
  const tools = [{ name: "refund", effect: "write" }, { name: "verify", effect: "read" }];
  const samples = (...traces) => ({ samples: traces.map((trace) => ({ trace })) });
  const page = renderHtml(
    await reviewOf(
      { a: samples([], []), b: samples([tool("verify")]) },
      { a: samples([], [tool("refund")]), b: samples([]) },
      { tools },
    ),
  );
  assert.deepEqual([...new Set(linksIn(section(page, "findings")))], [
    "case=a&amp;sample=2&amp;step=1",
    "case=b&amp;side=baseline&amp;sample=1&amp;step=1",
  ]);
  assert.match(at(page, "case=a&sample=2&step=1"), /blocks no-new-write-tools refund write new call/);
  assert.match(at(page, "case=b&side=baseline&sample=1&step=1"), /verify no longer made/);
});

Deno.test("past the limit every rule keeps evidence, and the page gives the command for the rest", async () => {
  const note = "word ".repeat(2000);
  const calls = (amount) => casesOf(1000, (i) => ({ trace: [tool(i < 999 ? "pay" : "credit", { amount, note })] }));
  const page = renderHtml(await reviewOf(calls(5), calls(500), POLICY));
  assert.ok(page.length < 6_000_000, `${page.length} characters`);
  assert.match(at(page, "case=case-00999&sample=1&step=1"), /blocks late/);
  assert.match(words(page), /leaves out the evidence of \d+ cases. This prints any case: driftgate show run-new/);
  assert.match(words(section(page, "findings")), /Not listed here: 899 findings. Show this rule's 999 cases/);
});

Deno.test("many blocked cases share the room, so that each keeps its step", async () => {
  const reads = Array.from({ length: 40 }, (_, i) => tool("find", { i }, "row ".repeat(200)));
  const calls = (amount) => casesOf(400, () => ({ trace: [...reads, tool("pay", { amount })] }));
  const page = renderHtml(await reviewOf(calls(5), calls(500), POLICY));
  assert.equal(page.match(/ id="case=case-\d+&amp;sample=1&amp;step=41"/g).length, 400);
});

Deno.test("each blocking call can be found at its own address, wherever it is", async () => {
  const trace = fc.array(fc.constantFrom("read", "user", "silent", "many", 5, 500), { maxLength: 12 });
  const stepsOf = (kind) =>
    ({
      read: tool("find"),
      user: { type: "user", input: "Please" },
      silent: { type: "model" },
      many: Array.from({ length: 150 }, (_, i) => tool("find", { i })),
    })[kind] ?? tool("pay", { amount: kind });
  const side = fc.array(fc.tuple(trace, fc.boolean()), { minLength: 1, maxLength: 3 }).map((samples) => ({
    a: {
      samples: samples.map(([kinds, fails]) => ({ trace: kinds.flatMap(stepsOf), fails: fails ? "no" : undefined })),
    },
  }));
  await fc.assert(
    fc.asyncProperty(side, side, async (before, after) => {
      const review = await reviewOf(before, after, POLICY);
      const page = renderHtml(review);
      for (const link of linksIn(page)) at(page, link);
      for (const { sample, step } of review.decision.findings.filter(({ rule }) => rule === "cap")) {
        const shown = at(page, `case=a&sample=${sample + 1}&step=${step + 1}`);
        assert.match(shown, new RegExp(`blocks cap .*? pay may write .*?step ${step + 1} amount 500`));
      }
    }),
    { seed: 20, numRuns: 40 },
  );
});

Deno.test("huge outputs and traces give a small page that says what it left out", async () => {
  const side = (word) =>
    casesOf(3, () => ({
      output: `${word} `.repeat(250_000),
      trace: Array.from({ length: 5000 }, (_, i) => tool("step", { [word]: i })),
    }));
  const page = renderHtml(await reviewOf(side("old"), side("new")));
  assert.ok(page.length < 1_000_000, `${page.length} characters`);
  assert.match(page, /Left out: [\d,]+ steps[^]*characters left out/);
});

Deno.test("users' text cannot end the list of cases", async () => {
  const text = '</noscript><details class="case" id="x">';
  const page = renderHtml(await reviewOf({ [text]: {} }, { [text]: { output: text, trace: [tool(text, { text })] } }));
  const list = page.match(/<noscript>[^]*<\/noscript>/)[0];
  assert.deepEqual([list.split("</noscript>").length, list.split('<details class="case"').length], [2, 2]);
});

Deno.test("steps beside a trace that was not recorded are not called new", async () => {
  const page = words(renderHtml(await reviewOf({ a: {} }, { a: { trace: [tool("find")] } })));
  assert.match(page, /Baseline passed .* No trace was recorded\. Candidate passed find step 1/);
  assert.doesNotMatch(page, /new call/);
});

Deno.test("arguments keep their kinds, and an empty list is not lost", async () => {
  const args = { a: 5, b: "5", c: [], d: "", e: null, f: { g: [true] } };
  const page = words(renderHtml(await reviewOf({ a: { trace: [] } }, { a: { trace: [tool("find", args)] } })));
  const shown = page.replaceAll(" not seen earlier", "").replaceAll("&quot;", '"');
  assert.match(shown, /step 1 a 5 b "5" c \[\] d "" e null f\.g\.0 true/);
});

Deno.test("cases that share a cause share a line", async () => {
  const before = casesOf(12, () => ({ trace: [tool("transfer")] }));
  const page = renderHtml(await reviewOf(before, casesOf(12, () => ({ fails: "no", trace: [tool("cancel")] }))));
  assert.match(
    words(section(page, "why")),
    /12 cases now call cancel where they called transfer case-00000 .* and 6 more/,
  );
  const [, filter] = section(page, "why").match(/href="#(cause=[^"]*)"/);
  assert.ok(page.includes(`<option value="${filter}"`));
});

Deno.test("a change document alone has findings and cases, and says what it lacks", async () => {
  const page = renderHtml({ ...await reviewOf({ a: {} }, { a: { fails: "no" } }), runs: undefined });
  assert.match(at(page, linksIn(page)[0]), /blocks no-regressions .* holds no inputs, outputs or traces/);
});

Deno.test("an inconclusive page starts with the cause of its errors", async () => {
  const page = renderHtml(await reviewOf({ a: {}, b: {} }, { a: { error: "<b>disk</b> on fire" }, b: {} }));
  assert.match(words(section(page, "why")), /1 case ended in an error \(candidate\): &lt;b&gt;disk.* on fire/);
  assert.deepEqual(linksIn(section(page, "why")), ["case=a"]);
});
