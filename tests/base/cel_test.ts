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
