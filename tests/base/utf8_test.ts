import assert from "node:assert/strict";
import { fingerprint } from "../../base/model/digest.ts";
import { borrowUtf8 } from "../../base/model/utf8.ts";

Deno.test("borrowed bytes are the text's UTF-8, on either side of the buffer's size", () => {
  for (const ending of ["", "é", "😀", "\ud83d"]) {
    for (const length of [0, 1, 65_531, 65_532, 65_533, 65_534, 65_535, 65_536, 65_537]) {
      const text = "a".repeat(length) + ending;
      assert.deepEqual(borrowUtf8(text), new TextEncoder().encode(text));
    }
  }
});

Deno.test("a fingerprint does not depend on the text before it", () => {
  const after = (earlier) => {
    fingerprint(earlier);
    return fingerprint("short");
  };
  assert.equal(after("one longer text"), after("another longer text"));
});
