import assert from "node:assert/strict";
import * as fc from "fast-check";
import { jsonPieces, parseExact } from "../../base/model/json.ts";

Deno.test("the pieces of a document join to what JSON.stringify gives", async () => {
  const list = fc.tuple(fc.integer({ min: 0, max: 650 }), fc.jsonValue({ maxDepth: 1 }))
    .map(([length, item]) => Array.from({ length }, (_, i) => i % 7 ? item : undefined));
  const member = fc.oneof(
    list,
    fc.jsonValue(),
    fc.constant(undefined),
    fc.dictionary(fc.string(), list, { maxKeys: 2 }),
  );
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), member, { maxKeys: 4 }), (value) => {
      assert.equal([...jsonPieces(value)].join(""), JSON.stringify(value));
    }),
    { seed: 1 },
  );
});

Deno.test("no piece holds the whole of a long list", () => {
  const pieces = [...jsonPieces({ change: { cases: Array(10_000).fill("case") } })];
  assert.ok(pieces.every((piece) => piece.length < 2000));
});

Deno.test("a long integer keeps its digits wherever a value can start", () => {
  for (const digits of ["9007199254740993", "-9007199254740993", "123456789012345678901234567890"]) {
    for (const frame of ["N", " N", "[N]", "[0.1234567890123456,\n\tN]", '{"id": N}', '{"12345678901234567":N}']) {
      const text = frame.replace("N", digits);
      assert.equal(JSON.stringify(parseExact(text)), text.replace(/\s/g, ""));
    }
  }
});
