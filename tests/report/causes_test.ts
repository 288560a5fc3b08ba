import assert from "node:assert/strict";
import { describeCause, explainRegressions, groupByCause } from "../../report/causes.ts";
import { representativeSamples } from "../../report/representative_samples.ts";
import { NO_CORPUS } from "../support/cli.ts";
import { casesOf, reviewOf, tau2Review, tool } from "./support.ts";

const sentence = (cause, cases) => describeCause(cause, cases, (name) => `<${name}>`).join("");

Deno.test("cases that share a cause are grouped, the commonest first", async () => {
  const before = casesOf(6, () => ({ trace: [tool("transfer")] }));
  const after = casesOf(6, (i) => ({
    fails: "no",
    output: `answer ${i}`,
    trace: i < 3 ? [tool("transfer")] : i < 4 ? [] : [tool("cancel", { id: i })],
  }));
  const groups = groupByCause(explainRegressions(await reviewOf(before, after)));
  assert.deepEqual(groups.map(({ cause, cases }) => `${cases.length} ${sentence(cause, cases.length)}`), [
    "2 now call <cancel> where they called <transfer>",
    "1 no longer calls <transfer>",
    "3 now give another answer",
  ]);
});

Deno.test("of samples that fared alike, the one that differs from the other side is chosen", () => {
  const chosen = (before, after) =>
    representativeSamples(
      { status: "passing" },
      ...[before, after].map((side) => side.map((sample, repeat) => ({ repeat, passed: true, ...sample }))),
    ).map(({ repeat }) => repeat);
  const answers = (...outputs) => outputs.map((output) => ({ output }));
  const refunds = (...amounts) => amounts.map((amount) => ({ trace: [tool("refund", { amount })] }));
  assert.deepEqual(chosen(answers("Hello", "Hello"), answers("Hello", "Go away", "Go away")), [0, 1]);
  assert.deepEqual(chosen(answers("Hello", "Go away"), answers("Hello", "Hello")), [1, 0]);
  assert.deepEqual(chosen(refunds(50, 50, 50), refunds(50, 50, 5000)), [0, 2]);
});

Deno.test("the three regressions of the tau2 pair are explained", { ignore: NO_CORPUS }, async () => {
  using tau2 = await tau2Review();
  const explanations = explainRegressions(tau2.review);
  assert.deepEqual(explanations.map(({ case_id, cause }) => `${case_id} ${sentence(cause, 1)}`), [
    "18 no longer calls <calculate>",
    "29 now calls <transfer_to_human_agents> where it called <update_reservation_flights>",
    "45 now calls <cancel_reservation>",
  ]);
  const { user_said, last_call } = explanations[2];
  assert.match(user_said, /^Alright, just go ahead and cancel it then/);
  assert.deepEqual([last_call.tool, last_call.result.cabin], ["get_reservation_details", "basic_economy"]);
});

Deno.test("a call that moved to an earlier turn is not said to come before a call that it still follows", async () => {
  const [ask, agree] = ["Refund it", "Yes"].map((input) => ({ type: "user", input }));
  const [find, pay] = [tool("find"), tool("pay")];
  const review = await reviewOf(
    { a: { trace: [ask, find, agree, find, pay] } },
    { a: { fails: "no", trace: [ask, find, pay, agree, find] } },
  );
  assert.equal(sentence(explainRegressions(review)[0].cause, 1), "now calls <pay> in an earlier turn");
});
