import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countPreferences } from "../../change/preferences.ts";
import { signTest } from "../../change/statistics.ts";
import { blindPair } from "../../report/blind_pairs.ts";
import { renderBlindReview } from "../../report/html/blind_page.ts";
import { renderPreferences } from "../../report/preferences_text.ts";
import { casesOf, reviewOf } from "../report/support.ts";
import { project, ROOT } from "../support/cli.ts";

const answering = (outputs) => ({ input: "Hi", samples: outputs.map((output) => ({ output })) });
const offered = (...sides) => blindPair(sides.map(answering))?.sides.map(([{ text }]) => text);

/** What someone would save who wants `sideOf(case id)` to win. */
function choosing({ review, cases }, sideOf) {
  const choice = ({ id, a, b }) => ({ [a]: "a", [b]: "b", tie: "tie" })[sideOf(id)];
  return { format: 1, review, preferences: cases.filter(choice).map((one) => ({ id: one.id, choice: choice(one) })) };
}

Deno.test("the answers that are offered differ, whichever side and sample has the other", () => {
  assert.deepEqual(offered(["Hello", "Hello"], ["Hello", "Oops", "Go away", "Go away"]), ["Hello", "Go away"]);
  const outputs = fc.array(fc.constantFrom("", "a", "b", "c"), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(outputs, outputs, (left, right) => {
      const pair = offered(left, right);
      assert.equal(pair === undefined, new Set(left).symmetricDifference(new Set(right)).size === 0);
      assert.deepEqual(offered(right, left), pair?.toReversed());
      if (pair) assert.ok(pair[0] !== pair[1] && left.includes(pair[0]) && right.includes(pair[1]));
    }),
    { seed: 1 },
  );
});

Deno.test("a question that only the trace has is shown, and a conversation as far as both sides agree", () => {
  const traced = (output) => ({
    samples: [{ output, trace: [{ type: "user", input: "Why?" }, { type: "model", output: "Let me look" }] }],
  });
  const words = ({ opening, sides }) => [opening, ...sides].map((part) => part.map(({ text }) => text).join("|"));
  assert.deepEqual(words(blindPair([traced("So"), traced("No")])), ["Why?", "So", "No"]);
  const talking = (...outputs) => ({
    samples: [{ output: "Bye", turns: [...outputs, "Bye"].map((output, i) => ({ input: `q${i}`, output })) }],
  });
  assert.deepEqual(words(blindPair([talking("Hi", "Yes"), talking("Hi", "No")])), [
    "q0|Hi|q1",
    "Yes|q2|Bye",
    "No|q2|Bye",
  ]);
});

Deno.test("the sign test is two-sided and exact", () => {
  // 2 / 2^6, 2 / 2^5, and 2 (1 + 10 + 45) / 2^10.
  const splits = [[6, 0], [0, 5], [8, 2], [3, 3], [0, 0]];
  assert.deepEqual(splits.map((split) => signTest(...split)), [0.03125, 0.0625, 0.109375, 1, 1]);
});

Deno.test("more people on the same cases are not more cases", () => {
  const cases = ["a", "b", "c"].map((id) => ({ id }));
  const votes = Array(10).fill(cases.map(({ id }) => ({ id, side: "candidate" }))).flat();
  const { summary } = countPreferences([{ cases }], votes, 0.05);
  assert.deepEqual(summary, { candidate_wins: 3, baseline_wins: 0, ties: 0, p_value: 0.25 });
});

Deno.test("the manual's example is what such choices print", async () => {
  const side = (output) => casesOf(30, (i) => ({ output, metadata: { locale: i < 20 ? "en" : "fr" } }));
  const { key } = renderBlindReview(await reviewOf(side("old"), side("new")), "id", () => true);
  const votes = key.cases.map(({ id }, i) => ({ id, side: i < 20 ? "candidate" : i < 28 ? "baseline" : "tie" }));
  const printed = renderPreferences(countPreferences([key], [...votes, ...votes], 0.05));
  assert.ok(Deno.readTextFileSync(`${ROOT}/docs/review.md`).includes(`json\n${printed}\n`), printed);
});

Deno.test("saved files are unblinded by their own keys, and others are refused", async () => {
  const cases = Array.from({ length: 12 }, (_, i) => ({ id: `${i}`, metadata: { locale: i < 8 ? "en" : "fr" } }));
  const saying = (text) => ({ kind: "prompt", text, provider: { type: "mock" } });
  using folder = project({ "driftgate.yaml": { targets: { old: saying("Hi"), new: saying("Hello") }, cases } });
  await folder.cli("run", "--all");
  const [one, two] = await Promise.all(["one", "two"].map(async (name) => {
    await folder.cli("report", "old", "new", "--blind", "-o", `${name}.html`);
    return JSON.parse(folder.read(`${name}.key.json`));
  }));
  const ana = choosing(one, (id) => id < 8 ? "candidate" : id < 11 ? "baseline" : undefined);
  folder.write({
    "ana.json": ana,
    "ben.json": `\uFEFF${JSON.stringify(choosing(two, (id) => ({ 0: "tie", 8: "candidate" })[id]))}`,
    "twice.json": { ...ana, preferences: [ana.preferences[0], ana.preferences[0]] },
    "other.json": { ...ana, preferences: [{ id: "nope", choice: "a" }] },
    "typo.json": { ...ana, preferences: [{ id: "0", choice: "both" }] },
    "swapped.key.json": { ...two, runs: { baseline: two.runs.candidate, candidate: two.runs.baseline } },
    "old.key.json": { ...one, slices: undefined },
  });
  const count = (line) => folder.cli("preferences", ...line.split(" "));
  const { json } = await count("ana.json ./ana.json ben.json --key one.key.json --key two.key.json --json");
  assert.deepEqual([json.votes, json.unanswered, json.disputed], [13, 1, 1]);
  assert.deepEqual(json.summary, { candidate_wins: 8, baseline_wins: 2, ties: 1, p_value: 0.109375 });
  assert.deepEqual(json.slices, [
    { id: "locale=fr", candidate_wins: 0, baseline_wins: 2, ties: 1, p_value: 0.5 },
    { id: "locale=en", candidate_wins: 8, baseline_wins: 0, ties: 0, p_value: 0.015625, preferred: "candidate" },
  ]);
  assert.match((await count("ana.json --key old.key.json")).stdout, /^No preference is shown: 8 to 3 is within chance/);

  await Promise.all([
    ["ben.json --key one.key.json", /ben\.json:1.*another page/s],
    ["one.key.json --key ana.json", /Cannot read key: the file has no "runs"/],
    ["one.html --key one.key.json", /Cannot read preferences: the file has no "preferences"/],
    ["twice.json --key one.key.json", /case "0" has two choices/],
    ["other.json --key one.key.json", /case "nope" was not on the page/],
    ["typo.json --key one.key.json", /choice.* cannot be/],
    ["ana.json ben.json --key one.key.json --key swapped.key.json", /Cannot count these reviews together/],
  ].map(async ([line, message]) => {
    const { code, stderr } = await count(line);
    assert.equal(code, 2, line);
    assert.match(stderr, message);
  }));
  assert.equal((await folder.cli("report", "old", "new", "-o", "ana.json")).code, 2);
});

Deno.test("choices from an earlier page are still counted after the page is written again", async () => {
  const saying = (text) => ({ kind: "prompt", text, provider: { type: "mock" } });
  const cases = Array.from({ length: 12 }, (_, i) => ({ id: `${i}` }));
  using folder = project({ "driftgate.yaml": { targets: { old: saying("Hi"), new: saying("Hello") }, cases } });
  await folder.cli("run", "--all");
  for (const [person, ...runs] of [["ana", "old", "new"], ["ben", "old", "new"], ["cy", "new", "old"]]) {
    await folder.cli("report", ...runs, "--blind", "-o", "blind.html");
    folder.write({ [`${person}.json`]: choosing(JSON.parse(folder.read("blind.key.json")), () => "candidate") });
  }
  const { json } = await folder.cli("preferences", "ana.json", "ben.json", "--key", "blind.key.json", "--json");
  assert.deepEqual([json.runs.candidate.target, json.votes, json.summary.candidate_wins], ["new", 24, 12]);

  const damaged = folder.read("blind.key.json").slice(0, -40);
  folder.write({ "blind.key.json": damaged });
  assert.equal((await folder.cli("report", "old", "new", "--blind", "-o", "blind.html")).code, 2);
  assert.equal(folder.read("blind.key.json"), damaged);
});
