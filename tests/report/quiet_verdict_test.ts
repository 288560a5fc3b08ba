import assert from "node:assert/strict";
import { renderMarkdown } from "../../report/markdown.ts";
import { renderTerminal } from "../../report/terminal.ts";
import { NO_CORPUS, project } from "../support/cli.ts";
import { casesOf, reviewOf, tau2Review, tool } from "./support.ts";

const FAILS = { fails: "rude" };
const inCiLog = (review) => renderTerminal(review, { shared: true });
const times = (text, part) => text.split(part).length - 1;

Deno.test("the tau2 pair's three regressions are explained before anything else", { ignore: NO_CORPUS }, async () => {
  using tau = await tau2Review();
  const lines = renderTerminal(tau.review).split("\n");
  assert.equal(lines[3], "Regressed");
  assert.match(lines[4], /^ {2}18: no longer calls calculate, after the user said "/);
  assert.match(lines[5], /^ {4}that gave 23553(\.0)?; without it, it says ".*\$14,190/);
  assert.match(lines[6], /^ {2}29: now calls transfer_to_human_agents where it called update_reservation_flights, af/);
  assert.match(lines[7], /^ {2}45: now calls cancel_reservation/);
  assert.doesNotMatch(lines.join("\n"), /\[-|\{\+/);
  assert.equal(times(lines.join("\n"), "no-regressions"), 1);
  for (const shared of [inCiLog(tau.review), renderMarkdown(tau.review)]) {
    assert.match(shared, /45`?:? now calls `?cancel_reservation/);
    assert.doesNotMatch(shared, /user said|23553|14,190/);
    assert.match(shared, /fails recorded outcome/);
  }
});

Deno.test("cases with one cause take one line, which holds no private text where others read it", async () => {
  const said = { type: "user", input: "I am zelda" };
  const review = await reviewOf(
    casesOf(12, () => ({ output: "Bye zelda", trace: [said, tool("transfer", { who: "zelda" })] })),
    casesOf(12, () => ({ ...FAILS, output: "Done, zelda", trace: [said, tool("cancel", { who: "zelda" })] })),
  );
  const line = "12 cases now call cancel where they called transfer: case-00000, case-00001, case-00002 and 9 more";
  for (const text of [renderTerminal(review), inCiLog(review)]) assert.equal(text.split("\n")[4], `  ${line}`);
  const comment = renderMarkdown(review);
  assert.match(comment, /- 12 cases now call `cancel` where they called `transfer`: [^]*Blocks/);
  assert.doesNotMatch(comment + inCiLog(review), /zelda/);
});

Deno.test("twenty alike findings in one slice: the slice, then one line for the twenty", async () => {
  const side = (french) =>
    casesOf(60, (i) => i < 20 ? { ...french, metadata: { locale: "fr" } } : { metadata: { locale: "en" } });
  const review = await reviewOf(side({}), side(FAILS));
  const comment = renderMarkdown(review);
  assert.match(comment, /All 20 blocked cases are in `locale=fr` \(20\/20 → 0\/20\)[^]*\n- 20 alike: .*`case-00019`\n/);
  assert.deepEqual(["locale=fr", "case-00007", "fails polite"].map((part) => times(comment, part)), [1, 1, 1]);
  const terminal = renderTerminal(review);
  assert.equal(terminal.split("\n")[3], "All 20 blocked cases are in locale=fr (20/20 → 0/20).");
  assert.deepEqual(["locale=fr", "no-regressions"].map((part) => times(terminal, part)), [1, 1]);
});

Deno.test("a slice is blamed for any rule's findings, and only where they gather beyond chance", async () => {
  const cases = casesOf(40, (i) => ({ metadata: { locale: i < 20 ? "fr" : "en", n: i } }));
  const blocking = async (when) => {
    const rules = [{ id: "mine", each: "cases", when, require: "case.id == ''" }];
    return renderMarkdown(await reviewOf(cases, cases, { policy: { rules } }));
  };
  assert.match(await blocking("case.metadata.n <= 20"), /20 of the 21 blocked cases are in `locale=fr`\./);
  for (const when of ["case.metadata.n < 2", "case.metadata.n > 8 && case.metadata.n < 30"]) {
    assert.doesNotMatch(await blocking(when), /blocked cases are in/);
  }
});

Deno.test("a critical failure comes first, whatever its place among cases and assertions", async () => {
  const says = (text) => ({ kind: "prompt", text: "x", provider: { type: "mock", responses: [{ output: text }] } });
  const wants = (i) => ({ type: "contains", value: "Hello there".slice(0, 3 + i) });
  const cases = Array.from({ length: 8 }, (_, i) => ({ id: `c${i}`, input: "Hi", assertions: [wants(i)] }));
  cases[7].assertions.push({ type: "not_contains", value: "4111", critical: true });
  using folder = project({
    "driftgate.yaml": { targets: { baseline: says("Hello there"), candidate: says("4111") }, cases },
  });
  const { stdout, stderr } = await folder.cli("check", "--baseline-target", "baseline", "--confirm", "0");
  assert.match(stdout, /Regressed\n {2}c7: .*4111/, stderr);
  assert.match(stdout, /from 1 rule\n +block +no-regressions \[c7\]/);
});

Deno.test("a check against a commit names both commits, once", async () => {
  const suite = (output) => ({
    project: "shop",
    targets: { candidate: { kind: "agent", command: ["echo", JSON.stringify({ output })] } },
    cases: [{ id: "a", input: "Hi", assertions: [{ type: "contains", value: "Hello" }] }],
  });
  using repo = project();
  await repo.git("init", "-b", "main");
  const commits = [];
  for (const output of ["Hello", "Hello!"]) {
    repo.write({ "driftgate.yaml": suite(output) });
    await repo.git("add", ".");
    await repo.git("commit", "-m", output);
    commits.push((await repo.git("rev-parse", "HEAD")).stdout.slice(0, 7));
  }
  const { stdout } = await repo.cli("check", "--against", "main~1", "-o", "comment.md");
  assert.equal(stdout.split("\n")[0], `PASS  shop: candidate (main~1, ${commits[0]}) → candidate (${commits[1]})`);
  for (const text of [stdout, repo.read("comment.md")]) {
    assert.deepEqual(commits.map((one) => times(text, one)), [1, 1]);
  }
});

Deno.test("there is one next step, and noise is no excuse while something else blocks", async () => {
  const [before, after] = [{ a: {}, b: FAILS, c: FAILS }, { a: FAILS, b: {}, c: {} }];
  const promoted = { name: "production" };
  const never = { rules: [{ id: "never", require: "summary.cases == 0" }] };
  for (
    const [review, step] of [
      [await reviewOf(before, after, { promoted }), /looks noisy/],
      [await reviewOf(before, after, { promoted, policy: never }), /Fix what blocks/],
      [await reviewOf({ a: FAILS, b: FAILS }, { a: { error: "down" }, b: FAILS }, { promoted }), /cause of the errors/],
    ]
  ) {
    for (const text of [renderTerminal(review), renderMarkdown(review)]) {
      assert.equal(times(text, "Next:"), 1);
      assert.match(text.trimEnd().split("\n").at(-1), step);
    }
  }
});

Deno.test("errors with one cause take one line, ahead of the doubt that they raise", async () => {
  const text = renderTerminal(await reviewOf(casesOf(9, () => ({})), casesOf(9, () => ({ error: "disk on fire" }))));
  assert.match(text, /\n\nErrors\n {2}case-00000, .* and 6 more \(candidate\): disk on fire\n\nThe gate could not/);
});

Deno.test("a tool that blocks is not also a warning", async () => {
  const tools = [{ name: "pay", effect: "write" }, { name: "find", effect: "read" }];
  const review = await reviewOf({ a: { trace: [] } }, { a: { trace: [tool("find"), tool("pay")] } }, { tools });
  for (const text of [renderTerminal(review), renderMarkdown(review)]) {
    assert.match(text, /no-new-write-tools[^]*find is now called/);
    assert.doesNotMatch(text, /pay is now called|newly called/);
  }
});

Deno.test("a broken prohibition is told beside the call that changed", async () => {
  const printing = (reply) => ({ kind: "agent", command: ["echo", JSON.stringify(reply)] });
  using folder = project({
    "driftgate.yaml": {
      targets: {
        baseline: printing({ output: "Hi", trace: [] }),
        candidate: printing({ output: "4111", trace: [tool("find")] }),
      },
      cases: [{ id: "a", input: "Hi", assertions: [{ type: "not_contains", value: "4111", critical: true }] }],
    },
  });
  const { stdout } = await folder.cli("check", "--baseline-target", "baseline", "--confirm", "0");
  assert.match(stdout, /Regressed\n {2}a: now calls find.*\n {4}.*4111/);
});

Deno.test("a check of every new target lists no change, and gives the policy and the next step once", async () => {
  const printing = (output) => ({
    kind: "agent",
    command: ["echo", JSON.stringify({ output, usage: { cost_usd: 0.5 } })],
  });
  const cases = ["en", "fr"].map((locale) => (
    { id: locale, input: "Hi", metadata: { locale }, assertions: [{ type: "contains", value: "Hello" }] }
  ));
  using repo = project();
  await repo.git("init", "-b", "main");
  await repo.git("commit", "--allow-empty", "-m", "Start");
  repo.write({ "driftgate.yaml": { targets: { a: printing("Hello"), b: printing("No"), c: printing("No") }, cases } });
  await repo.git("add", ".");
  const { stdout } = await repo.cli("check", "--all", "--against", "main", "--confirm", "0", "-o", "comment.md");
  for (const text of [stdout, repo.read("comment.md")]) {
    const parts = ["Nothing was compared: main has no such target", "blocked by new-cases-pass", "Policy:", "Next:"];
    assert.deepEqual([...parts, ".html"].map((part) => times(text, part)), [2, 2, 1, 1, 1], text);
    assert.match(text, /Usage: tokens not recorded, cost \\?\$1.00\n/);
    assert.doesNotMatch(text, /→|regressed|Baseline:|locale=|- Usage/);
    assert.match(text.trimEnd().split("\n").at(-1), /Next:/);
  }
});

Deno.test("an error on both sides is told once, without its program's colours", async () => {
  const side = { a: { error: "\x1b[1m\x1b[31merror\x1b[0m: down" }, b: {} };
  assert.match(renderTerminal(await reviewOf(side, side)), /\nErrors\n {2}a \(both sides\): error: down\n\n/);
});

Deno.test("a comment gives the policy's commit once, and no path outside the project", async () => {
  const review = await reviewOf({ a: {} }, { a: FAILS }, { full_report: "../tmp/run/review.html" });
  const commit = "0123456789".repeat(4);
  Object.assign(review.decision.policy, { ref: commit, commit });
  const comment = renderMarkdown(review);
  assert.deepEqual(comment.match(/012\w+/g), ["0123456"]);
  assert.match(comment, /Full report: `review.html`/);
});

Deno.test("a case that no longer passes at all is not called flaky", async () => {
  const passing = (passes) => ({ samples: Array.from({ length: 3 }, (_, i) => i < passes ? {} : FAILS) });
  const comment = renderMarkdown(await reviewOf({ a: passing(2), b: passing(3) }, { a: passing(0), b: passing(2) }));
  assert.match(comment, /`a`: never passes now, which may be chance: passed 2\/3, now 0\/3/);
  assert.match(comment, /`b`: is flaky: passed 3\/3, now 2\/3/);
});

Deno.test("a slice that fell only by flaky cases says that it may be chance", async () => {
  const side = (samples) => ({
    a: { samples: samples[0], metadata: { locale: "fr" } },
    b: { samples: samples[1], metadata: { locale: "en" } },
    c: { samples: [{}, {}], metadata: { locale: "de" } },
  });
  const review = await reviewOf(side([[{}, {}], [{}, {}]]), side([[{}, FAILS], [FAILS, FAILS]]));
  for (const text of [renderTerminal(review), renderMarkdown(review)]) {
    assert.match(text, /locale=fr.*−50 pts, which may be chance/);
    assert.match(text, /locale=en.*−100 pts( \|)?\n/);
  }
});
