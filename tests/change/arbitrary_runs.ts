import * as fc from "fast-check";
import { runOf } from "../support/runs.ts";

const ASSERTIONS = ["x", "y", "not_z"];
const leaf = fc.constantFrom(1, "1", true, null, [1, 2]);
const args = fc.oneof(leaf, fc.dictionary(fc.constantFrom("a", "b", "c@d.e"), leaf, { noNullPrototype: true }));
const calls = fc.array(fc.tuple(fc.constantFrom("f", "g", "constructor"), args), { maxLength: 3 });

const sampleOf = (assertions) =>
  fc.oneof({ weight: 1, arbitrary: fc.constant("E") }, {
    weight: 9,
    arbitrary: fc.record({
      failed: fc.oneof(fc.constant([]), fc.subarray(assertions)),
      output: fc.constantFrom("yes", "no"),
      models: fc.shuffledSubarray(["small", "large"]),
      usage: fc.record({ cost_usd: fc.constantFrom(0.1, 0.2, 0.7) }),
      calls,
    }),
  });

const testCase = fc.subarray(ASSERTIONS).chain((assertions) =>
  fc.record({
    assertions: fc.constant(assertions),
    samples: fc.array(sampleOf(assertions), { minLength: 1, maxLength: 3 }),
    input: fc.constantFrom("one", "two"),
    metadata: fc.record({ locale: fc.constantFrom("en", "fr") }, { noNullPrototype: true }),
  })
);

/** Small runs that often share cases, assertions and calls. */
export const anyRun = fc.dictionary(fc.constantFrom("a", "b", "__proto__"), testCase, { minKeys: 2 })
  .map((cases) => runOf(cases));
