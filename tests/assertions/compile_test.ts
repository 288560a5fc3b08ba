import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compileAssertion } from "../../assertions/mod.ts";
import { project } from "../support/cli.ts";
import { grade, verdict } from "./support.ts";

const idOf = async (spec, dir) => (await compileAssertion(spec, dir)).id;
const has = (value, more) => ({ type: "contains", value, ...more });

Deno.test("an id ignores key order, spelling and spelt-out defaults", async () => {
  const same = [
    [has("a"), { weight: 1, case_sensitive: false, value: "a", type: "icontains", critical: false, metric: "m" }],
    [{ type: "not_contains", value: "a" }, { type: "not-contains", value: "a", critical: true }],
    [{ type: "regex", value: "a", flags: "im" }, { type: "regex", pattern: "a", flags: "mi" }],
    [{ type: "max_steps", value: 3 }, { type: "max_steps", value: 3, step_type: "all" }],
    [{ type: "tool_called", name: "t", args: { a: 1, b: 2 } }, {
      type: "tool_called",
      name: "t",
      min_times: 1,
      args: { b: 2, a: 1 },
    }],
    [{ type: "assert_set", assert: [has("a"), has("b")] }, { type: "assert-set", assert: [has("b"), has("a")] }],
  ];
  for (const [a, b] of same) assert.equal(await idOf(a), await idOf(b), JSON.stringify(b));
});

Deno.test("whatever changes a verdict changes the id", async () => {
  const options = [{}, { type: "not_contains" }, { value: "b" }, { case_sensitive: true }, { critical: true }, {
    weight: 0,
  }, { transform: "output" }];
  const ids = await Promise.all(options.map((more) => idOf(has("a", more))));
  assert.equal(new Set(ids).size, options.length);
});

Deno.test("a schema or script file counts by its content", async () => {
  using folder = project({
    "a.json": { type: "string" },
    "b.yaml": "type: string",
    "a.py": "x = 1\n",
    "b.py": "x = 1\r\n",
  });
  const schema = (schema) => idOf({ type: "json_schema", schema }, folder.dir);
  const script = (name) => idOf({ type: "python", value: `file://${name}` }, folder.dir);
  const before = [await schema("a.json"), await script("a.py")];
  assert.deepEqual([await schema("b.yaml"), await script("b.py")], before);
  assert.equal(await schema({ type: "string" }), before[0]);
  folder.write({ "a.json": { type: "number" }, "a.py": "x = 2\n" });
  assert.notEqual(await schema("a.json"), before[0]);
  assert.notEqual(await script("a.py"), before[1]);
});

Deno.test("prohibitions are the forbidding types and whatever is critical", async () => {
  const specs = [
    [{ type: "not_contains", value: "a" }, true],
    [{ type: "not-icontains-any", value: ["a"] }, true],
    [{ type: "tool_not_called", name: "a" }, true],
    [{ type: "no_undeclared_tools" }, true],
    [has("a", { critical: true }), true],
    [{ type: "assert_set", assert: [has("a"), has("b", { critical: true })] }, true],
    [has("a"), undefined],
    [{ type: "not_contains", value: "a", weight: 0 }, undefined],
  ];
  for (const [spec, expected] of specs) {
    assert.equal((await compileAssertion(spec)).prohibition, expected, JSON.stringify(spec));
  }
});

Deno.test("an assertion that could never work is refused, with the reason", async () => {
  const refused = [
    [{ type: "contians", value: "a" }, /did you mean "contains"/],
    [{ type: "constructor" }, /cannot be "constructor"/],
    [has(""), /must not be empty/],
    [has("a", { case_sensitve: true }), /did you mean "case_sensitive"/],
    [has("a", { critical: true, weight: 0 }), /never fail/],
    [{ type: "contains_all", value: [] }, /must not be empty/],
    [{ type: "regex", value: "(" }, /Invalid regular expression/],
    [{ type: "json_schema", schema: { type: "strng" } }, /not valid/],
    [{ type: "json_schema", schema: { type: "object", requried: ["a"] } }, /"requried".*"required"/],
    [{ type: "json_schema", schema: "absent.json" }, /absent.json.*no such file/],
    [{ type: "tool_args_match", name: "a" }, /"args" or "schema"/],
    [{ type: "tool_called", name: "a", max_times: 0 }, /below "min_times"/],
    [{ type: "cel", value: "outptu == 'a'" }, /outptu/],
    [{ type: "javascript", value: "output.(" }, /does not parse/],
    [{ type: "cost" }, /threshold/],
    [{ type: "assert_set", assert: [] }, /must not be empty/],
  ];
  for (const [spec, reason] of refused) await assert.rejects(compileAssertion(spec), reason);
});

Deno.test("a threshold weighs scores, but excuses no critical failure and no error", async () => {
  assert.equal(await verdict([has("a", { weight: 3 }), has("b")], "a", { threshold: 0.75 }), "pass");
  assert.equal(
    await verdict([has("a", { weight: 0.1 }), has("b", { weight: 0.7 }), has("c", { weight: 0.2 })], "ab", {
      threshold: 0.8,
    }),
    "pass",
  );
  assert.equal(await verdict([has("a"), has("b", { critical: true })], "a", { threshold: 0.5 }), "fail");
  assert.equal(await verdict([has("a"), { type: "cost", threshold: 1 }], "a", { threshold: 0 }), "error");
  const set = (...members) => ({ type: "assert_set", threshold: 0.5, assert: members });
  assert.equal(await verdict(set(has("a"), { type: "cost", threshold: 1 }), "a"), "error");
  assert.equal(await verdict([has("a"), set(has("a"), has("b", { critical: true }))], "a", { threshold: 0.1 }), "fail");
});

Deno.test("negation inverts each real verdict, and order changes nothing", async () => {
  const word = fc.stringMatching(/^[abAB]{1,2}$/);
  const spec = fc.record({
    type: fc.constantFrom("contains", "equals", "starts_with", "regex"),
    value: word,
    weight: fc.integer({ min: 1, max: 5 }),
  });
  const threshold = fc.option(fc.constantFrom(0.3, 0.5, 1), { nil: undefined });
  const property = fc.asyncProperty(
    fc.array(spec, { minLength: 1 }),
    word,
    threshold,
    async (specs, output, threshold) => {
      const [plain] = specs;
      assert.notEqual(await verdict(plain, output), await verdict({ ...plain, type: `not_${plain.type}` }, output));
      const [forward, backward] = [
        await grade(specs, output, { threshold }),
        await grade(specs.toReversed(), output, { threshold }),
      ];
      assert.deepEqual({ ...backward, checks: backward.checks.toReversed() }, forward);
    },
  );
  await fc.assert(property, { seed: 1 });
});
