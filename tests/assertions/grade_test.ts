import assert from "node:assert/strict";
import { InputError } from "../../base/model/errors.ts";
import { project } from "../support/cli.ts";
import { grade, verdict } from "./support.ts";

const has = (value, more) => ({ type: "contains", value, ...more });

Deno.test("a score just under the threshold fails", async () => {
  const specs = [has("a", { weight: 799 }), has("b", { weight: 201 })];
  assert.equal(await verdict(specs, "a", { threshold: 0.799 }), "pass");
  assert.equal(await verdict(specs, "a", { threshold: 0.8 }), "fail");
});

Deno.test("a low score misses the threshold, although its assertion holds", async () => {
  assert.equal(await verdict({ type: "javascript", value: "0.3" }, "a", { threshold: 0.5 }), "fail");
});

Deno.test("assertions without weight earn no score", async () => {
  assert.equal(await verdict(has("b", { weight: 0 }), "a", { threshold: 0.5 }), "fail");
});

Deno.test("a critical failure is never outweighed, wherever it stands and however deep", async () => {
  const critical = has("b", { critical: true });
  const inSet = (member) => ({ type: "assert_set", assert: [member] });
  assert.equal(await verdict([has("b"), has("a")], "a", { threshold: 0.5 }), "pass");
  for (const failing of [critical, inSet(critical), inSet(inSet(critical))]) {
    assert.equal(await verdict([failing, has("a")], "a", { threshold: 0.5 }), "fail");
    assert.equal(await verdict([has("a"), failing], "a", { threshold: 0.5 }), "fail");
  }
});

Deno.test("a case whose transform breaks is an error, and is not graded as it was", async () => {
  assert.equal(await verdict(has("a"), "a", { transform: "JSON.parse(output)" }), "error");
});

Deno.test("each case gets its own transform, from its own folder", async () => {
  using one = project({ "shape.cjs": "module.exports = () => 'a'" });
  using other = project({ "shape.cjs": "module.exports = () => 'b'" });
  const through = (transform, { dir }) => verdict(has("a"), "", { transform, dir });
  assert.equal(await through("file://shape.cjs", one), "pass");
  assert.equal(await through("'b'", one), "fail");
  assert.equal(await through("file://shape.cjs", other), "fail");
});

Deno.test("a grader's refusal that ends the run is not taken for one sample's error", async () => {
  const ask = () => Promise.reject(new InputError({ message: "Cannot call the grader: the key is wrong" }));
  await assert.rejects(grade({ type: "llm_rubric", value: "polite" }, "a", { ask }), InputError);
});
