import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fillPlaceholders, placeholdersOf } from "../../prompts/placeholders.ts";

Deno.test("placeholders are filled, and backslashes escape them", () => {
  const values = { a: "A", prénom: "Zoé", zero: 0, no: false, empty: "", list: [{ b: 1 }] };
  for (
    const [body, text, names] of [
      ["${prénom} ${a} ${a}", "Zoé A A", ["a", "prénom"]],
      ["${zero}/${no}/${empty}/${list}", '0/false//[{"b":1}]', ["empty", "list", "no", "zero"]],
      ["costs $${a}", "costs $A", ["a"]],
      ["\\${a} \\${x + 1}", "${a} ${x + 1}", []],
      ["C:\\\\${a} \\\\\\${a} \\n\\\\", "C:\\A \\${a} \\n\\\\", ["a"]],
    ]
  ) {
    assert.equal(fillPlaceholders(body, values), text);
    assert.deepEqual(placeholdersOf(body), names);
  }
});

Deno.test("absent, null and inherited values are named as missing", () => {
  const missing = ["a", "b", "constructor"];
  assert.throws(() => fillPlaceholders("${b} ${constructor} ${a}", { b: null }), {
    name: "MissingPromptValueError",
    missing,
  });
  assert.throws(() => fillPlaceholders("${plan}", { Plan: 1 }), { help: 'is "Plan" meant to be "plan"?' });
  assert.equal(fillPlaceholders("${__proto__}", JSON.parse('{"__proto__":"x"}')), "x");
});

const tricky = fc.array(fc.constantFrom("${a}", "${b}", "${", "}", "$", "$&", "\\", "x", "\n")).map((parts) =>
  parts.join("")
);

Deno.test("a value is inserted once, exactly", async () => {
  await fc.assert(fc.property(tricky, tricky, (a, b) => fillPlaceholders("${a}|${b}", { a, b }) === `${a}|${b}`), {
    seed: 7,
  });
});

Deno.test("any text can be escaped", async () => {
  await fc.assert(
    fc.property(tricky, (text) => {
      const body = text.replace(/(\\*)\$\{/g, (_, slashes) => `${slashes}${slashes}\\\${`);
      return placeholdersOf(body).length === 0 && fillPlaceholders(body, {}) === text;
    }),
    { seed: 7 },
  );
});
