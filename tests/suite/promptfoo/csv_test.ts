import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compileAssertion } from "../../../assertions/compile.ts";
import { ASSERTION_KINDS } from "../../../assertions/kinds.ts";
import { assertionOfCell } from "../../../suite/promptfoo/csv_tests.ts";

Deno.test("a cell reads as promptfoo reads it", () => {
  const cells = {
    "Paris": { type: "equals", value: "Paris" },
    "Note: done": { type: "equals", value: "Note: done" },
    "constructor:x": { type: "equals", value: "constructor:x" },
    "contains: a:b ": { type: "contains", value: "a:b", case_sensitive: true },
    'not-icontains-any:"2,500", paid,,"say ""hi"""': {
      type: "not-icontains-any",
      value: ["2,500", "paid", 'say "hi"'],
    },
    "is-json": { type: "is-json" },
    "is-json:{type: array}": { type: "is-json", value: { type: "array" } },
    "fn:output.length > 1": { type: "javascript", value: "output.length > 1" },
    "file://check.py": { type: "python", value: "file://check.py" },
    "grade:Is kind": { type: "llm-rubric", value: "Is kind" },
    "cost(0.01)": { type: "cost", threshold: 0.01 },
    "latency:500": { type: "latency", threshold: 500 },
    "similar:Hello": { type: "similar", value: "Hello", threshold: 0.8 },
    "max_length:80": { type: "max_length", value: 80 },
    "tool_order:verify,refund": { type: "tool_order", names: ["verify", "refund"] },
  };
  for (const [cell, spec] of Object.entries(cells)) assert.deepEqual(assertionOfCell(cell), spec, cell);
  assert.throws(() => assertionOfCell("not-is-xml"), /"not-is-xml" is not supported/);
  assert.throws(() => assertionOfCell("similar:cosine(0.5):x"), /"similar:cosine" is not supported/);
  assert.throws(() => assertionOfCell('contains-all:"open,b'), /not closed/);
});

Deno.test("any list survives being quoted into a cell", async () => {
  const property = fc.property(fc.array(fc.string({ minLength: 1 }), { minLength: 1 }), (items) => {
    const cell = items.map((item) => `"${item.replaceAll("\\", "\\\\").replaceAll('"', '""')}"`).join(" , ");
    assert.deepEqual(assertionOfCell(`contains-all:${cell}`).value, items);
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});

Deno.test("any cell compiles or is refused with a reason, and none crashes", async () => {
  const types = Object.keys(ASSERTION_KINDS).map((name) => name.replaceAll("_", "-"));
  const piece = fc.oneof(
    fc.constantFrom(":", ",", '"', "\\", "(0.5)", "(", "\n", "{", "}", "__proto__", "file://", "7"),
    fc.string(),
  );
  const cells = fc.tuple(
    fc.constantFrom("", "not-"),
    fc.constantFrom("", ...types),
    fc.constantFrom(":", ""),
    fc.array(piece, { maxLength: 5 }),
  );
  let compiled = 0;
  const property = fc.asyncProperty(cells, async (parts) => {
    try {
      assert.match((await compileAssertion(assertionOfCell(parts.flat().join("")))).id, /^[0-9a-f]{16}$/);
      compiled++;
    } catch (error) {
      assert.ok(![TypeError, RangeError, assert.AssertionError].some((kind) => error instanceof kind), error.stack);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 2000 });
  assert.ok(compiled > 200, "refusing every cell would satisfy the property");
});
