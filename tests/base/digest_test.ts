import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fingerprint } from "../../base/model/digest.ts";

Deno.test("a fingerprint does not depend on what was hashed before", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.string({ size: "large" }), (text, other) => {
      const first = fingerprint(text);
      fingerprint(other);
      assert.equal(fingerprint(text), first);
    }),
    { seed: 1 },
  );
});

Deno.test("a change at either end shows, in a short text and in a long one", () => {
  const seen = [];
  for (const start of [0, 21_840, 70_000]) {
    for (let length = start; length < start + 9; length++) {
      const body = "語".repeat(length);
      for (const end of ["a", "b", "\0", "\0\0", "😀", "😁"]) {
        seen.push(fingerprint(`-${body}${end}`), fingerprint(`${end}${body}-`));
      }
    }
  }
  assert.equal(new Set(seen).size, seen.length);
});

Deno.test("similar texts collide no more than chance, even in half a fingerprint", () => {
  const all = Array.from({ length: 100_000 }, (_, i) => fingerprint(`order ${i} of ${i % 7}`));
  assert.equal(new Set(all).size, all.length);
  for (const at of [0, 8]) assert.ok(new Set(all.map((one) => one.slice(at, at + 8))).size > all.length - 8);
});

Deno.test("fingerprints keep the values that stored runs hold", () => {
  assert.deepEqual(["", "driftgate", { b: "é", a: [1] }, "x".repeat(50_001)].map(fingerprint), [
    "c8519e931b2928c9",
    "407390ab9dceb568",
    "5b83c5a9497f0325",
    "1898f9094d2c11ca",
  ]);
});
