import assert from "node:assert/strict";
import * as fc from "fast-check";
import { abridge, wordDiff } from "../../report/word_diff.ts";

const without = (pieces, kind) => pieces.filter((piece) => piece.kind !== kind).map(({ text }) => text).join("");
const spelled = (pieces) =>
  pieces.map(({ kind, text }) => ({ same: text, added: `{${text}}`, removed: `[${text}]` })[kind]).join("");

Deno.test("a word diff marks whole words, and nothing around them", () => {
  for (
    const [before, after, expected] of [
      [
        "Refunds take 30 days or 5 weeks",
        "Refunds take 300 days or 6 weeks",
        "Refunds take [30]{300} days or [5]{6} weeks",
      ],
      ["Be brief.\n", "Be brief. Pay at once.\n", "Be brief.{ Pay at once.}\n"],
      ["un café serré", "un cafè serré", "un [café]{cafè} serré"],
      ["退款需要三天", "退款需要五天", "退款需要[三]{五}天"],
      ["", "new", "{new}"],
    ]
  ) assert.equal(spelled(wordDiff(before, after)), expected);
});

Deno.test("a word diff loses nothing and splits no character", async () => {
  const text = fc.array(fc.constantFrom("a", "b", " ", "\n", ".", "😀", "😁", "é", "word "), { maxLength: 40 })
    .map((parts) => parts.join(""));
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const pieces = wordDiff(before, after);
      assert.deepEqual([without(pieces, "added"), without(pieces, "removed")], [before, after]);
      assert.ok([...pieces, ...abridge(pieces, 3, 3)].every(({ text }) => text && text.isWellFormed()));
    }),
    { seed: 8, numRuns: 500 },
  );
});

Deno.test("one changed word is found in the middle of a megabyte", () => {
  const half = "lorem ipsum ".repeat(50_000);
  assert.equal(spelled(abridge(wordDiff(`${half}yes ${half}`, `${half}no ${half}`), 6, 9)), "…ipsum [yes]{no} lorem…");
});

Deno.test("a new paragraph does not hide the two words that were edited", () => {
  const lines = Array.from({ length: 60 }, (_, i) => `Rule ${i} holds for every order.`);
  const paragraph = Array.from({ length: 40 }, (_, i) => `Mind point ${i} of the new terms.`).join(" ");
  for (const separator of ["\n", " "]) {
    const edited = lines.with(3, "Rule 3 holds for no order.").with(50, "Rule 50 fails for every order.");
    const pieces = wordDiff(lines.join(separator), edited.toSpliced(4, 0, paragraph).join(separator));
    const changes = pieces.filter(({ kind }) => kind !== "same").map(({ text }) => text.trim());
    assert.deepEqual(changes, ["every", "no", paragraph, "holds", "fails"]);
  }
});
