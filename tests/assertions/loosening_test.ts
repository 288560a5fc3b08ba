import assert from "node:assert/strict";
import { notKept } from "../../assertions/loosening.ts";

const provider = { type: "mock" };

/** A type, and its fields from strict to loose. */
const LOOSENINGS = [
  ["contains", { value: "30 days" }, { value: "30" }],
  ["contains", { value: "a", case_sensitive: true }, { value: "a", case_sensitive: false }],
  ["contains", { value: "a", critical: true }, { value: "a" }],
  ["contains", { value: "a" }, { value: "a", weight: 0 }],
  ["not_contains", { value: "card" }, { value: "card number" }],
  ["not_contains", { value: "card" }, { value: "card", critical: false }],
  ["contains_all", { value: ["a", "b"] }, { value: ["b"] }],
  ["icontains_any", { value: ["a"] }, { value: ["a", "b"] }],
  ["not-contains-any", { value: ["a", "b"] }, { value: ["a"] }],
  ["regex", { pattern: "^\\d+ days" }, { pattern: "\\d+" }],
  ["max_length", { value: 100 }, { value: 200 }],
  ["word_count", { value: { min: 5, max: 9 } }, { value: { max: 9 } }],
  ["latency", { threshold: 100 }, { threshold: 200 }],
  ["cost", { value: 0.1 }, { threshold: 0.2 }],
  ["similar", { value: "a", threshold: 0.9, provider }, { value: "a", threshold: 0.5, provider }],
  ["llm_rubric", { value: "Polite. Gives the period." }, { value: "Polite." }],
  ["llm_rubric", { value: "Polite.", threshold: 0.8 }, { value: "Polite." }],
  ["cel", { value: "a && b" }, { value: "a" }],
  ["json_schema", { schema: { required: ["a", "b"] } }, { schema: { required: ["a"] } }],
  ["tool_called", { name: "a", args: { id: 1 } }, { name: "a" }],
  ["tool_called", { name: "a", min_times: 1, max_times: 1 }, { name: "a", min_times: 1 }],
  ["tool_not_called", { name: "a" }, { name: "a", args: { id: 1 } }],
  ["tool_order", { names: ["a", "b"] }, { names: ["b"] }],
  ["assert_set", { assert: [{ type: "is_json" }] }, { assert: [{ type: "is_json" }], threshold: 0.5 }],
  ["assert_set", { assert: [{ type: "max_steps", value: 2 }] }, { assert: [{ type: "max_steps", value: 3 }] }],
];

Deno.test("each loosening is seen, and its reverse is kept", () => {
  for (const [type, strict, loose] of LOOSENINGS) {
    const [before, after] = [{ type, ...strict }, { type, ...loose }];
    assert.deepEqual([notKept([before], [after]), notKept([after], [before])], [[before], []], JSON.stringify(after));
  }
});

Deno.test("a new assertion stands in for one old one of its type", () => {
  const [a, b, c] = ["one", "two", "three"].map((value) => ({ type: "contains", value }));
  assert.deepEqual(notKept([a], [c]), []);
  assert.deepEqual(notKept([a, b], [c]), [b]);
  assert.deepEqual(notKept([a, b], [b]), [a]);
  assert.deepEqual(notKept([a], [{ type: "regex", value: "one" }]), [a]);
});
