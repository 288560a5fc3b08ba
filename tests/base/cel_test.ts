import assert from "node:assert/strict";
import { compileExpression } from "../../base/lang/cel_expression.ts";

const evaluate = async (text, x) => (await compileExpression(text, ["x"]))({ x });

Deno.test("JSON numbers work with int and double literals, and results are JSON", async () => {
  assert.equal(await evaluate("x == 1 && x == 1.0 && x + 1 == 2 && x / 2 == 0.5 && x in [1, 2.5]", 1), true);
  assert.deepEqual(await evaluate('{"n": size(x), "first": x[0]}', [{ a: null }]), { n: 1, first: { a: null } });
});

Deno.test("matches is RE2", async () => {
  assert.equal(await evaluate('x.matches("^(a+)+$")', `${"a".repeat(5000)}!`), false);
  assert.equal(await evaluate('x.exists(s, s.matches("(?i)^[[:alpha:]]B"))', ["ab"]), true);
  await assert.rejects(compileExpression('x.matches("a(?=b)")', ["x"]), /not valid RE2/);
});

Deno.test("keys that JavaScript gives a meaning are ordinary data", async () => {
  const value = JSON.parse('{"list": [{"constructor": "c", "__proto__": "p"}]}');
  assert.equal(await evaluate('x.list[0].constructor + x.list[0]["__proto__"]', value), "cp");
  assert.deepEqual(await evaluate("x", value), value);
});

Deno.test("an unknown name is refused when compiling", async () => {
  await assert.rejects(compileExpression("y > 1", ["x"]), /Unknown variable: y/);
});

Deno.test("loops inside loops are stopped", async () => {
  const nested = (depth) => depth ? `x.all(v${depth}, ${nested(depth - 1)})` : "true";
  const digits = [...Array(10).keys()];
  assert.equal(await evaluate(nested(2), digits), true);
  await assert.rejects(evaluate(nested(11), digits), /stopped after 1000 ms/);
});

Deno.test("a conversion refuses what CEL does not define, where JavaScript would guess", async () => {
  const refused = {
    int: ["", "0b1", "0o7", "0X1F", 1e30],
    uint: ["", "0b1", -0.5],
    double: ["0x10", "0b1", "1e999"],
    duration: ["s", ".s", "1hm"],
    timestamp: ["2027-02-30T00:00:00Z", "2027-01-01T24:00:00Z", "2027-02-03T00:00:00.000", "March 3, 2027 10:00:00"],
  };
  for (const [name, values] of Object.entries(refused)) {
    for (const value of values) await assert.rejects(evaluate(`${name}(x)`, value), /not a valid/, `${name} ${value}`);
  }
  const sound = 'int("-12") == -12 && int(2.5) == 2 && double("1e3") == 1000.0 && duration("1.5h") == duration("90m")';
  assert.equal(await evaluate(sound, null), true);
  assert.equal(await evaluate("timestamp(x)", "2028-02-29T01:00:00+01:00"), "2028-02-29T00:00:00.000Z");
});
