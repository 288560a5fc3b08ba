import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compilePolicy, exampleChange } from "../../policy/mod.ts";
import { NOW, only } from "./_support.ts";

Deno.test("any text comes through a message as it is, both escaped and as a value", async () => {
  const text = fc.string({ unit: fc.constantFrom("${", "$", "{", "}", '"', "'", "\\", "\n", "é", "case.id") });
  const property = fc.asyncProperty(text, text, async (fixed, value) => {
    const message = `<${fixed.split("${").join("$${")}|\${${JSON.stringify(value)}}>`;
    const policy = await compilePolicy(JSON.stringify(only({ require: false, message })));
    assert.equal(policy.judge(exampleChange(), NOW).findings[0].message, `<${fixed}|${value}>`);
  });
  await fc.assert(property, { seed: 9, numRuns: 500 });
});
