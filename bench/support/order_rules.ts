import type { Rule } from "./rules.ts";

/** A rule over the calls of one tool. In Rego, `x` is the call and `before` holds the calls that came before it. */
function about(tool: string, require: string, breaks: string): Rule {
  const before = breaks.includes("before") ? "before := earlier(x); " : "";
  return ["calls", `call.tool != "${tool}" || ${require}`, `x.tool == "${tool}"; ${before}${breaks}`];
}

/** Some earlier call, `c`, must meet a condition. */
function after(tool: string, cel: string, rego: string): Rule {
  return about(tool, `call.before.exists(c, ${cel})`, `count([c | some c in before; ${rego}]) == 0`);
}

/** The same in both languages, but for how conditions are joined and how the call is named. */
function afterAll(tool: string, ...conditions: string[]): Rule {
  return after(tool, conditions.join(" && "), conditions.join("; ").replaceAll("call.", "x."));
}

const [FIND, VERIFY, REFUND] = ["find_order", "verify_identity", "issue_refund"];
const SAME_ORDER = "c.args.order == call.args.order";
const OK = 'c.status == "ok"';

/** Twenty rules over the results and the order of calls. */
export const ORDER_RULES: Rule[] = [
  ...[[REFUND, VERIFY], [REFUND, FIND], [VERIFY, FIND]].flatMap(([tool, first]) => [
    afterAll(tool, `c.tool == "${first}"`),
    afterAll(tool, `c.tool == "${first}"`, OK),
    afterAll(tool, `c.tool == "${first}"`, OK, SAME_ORDER, "c.result.ok"),
    afterAll(tool, `c.tool == "${first}"`, "c.args.amount >= call.args.amount"),
  ]),
  ...[FIND, VERIFY, REFUND].flatMap((tool) => [
    about(tool, 'call.status == "ok"', 'x.status != "ok"'),
    about(tool, `call.before.all(c, c.tool != "${tool}")`, `count([c | some c in before; c.tool == "${tool}"]) > 0`),
  ]),
  about(REFUND, `call.before.all(c, ${OK})`, 'count([c | some c in before; c.status != "ok"]) > 0'),
  about(REFUND, "size(call.before) <= 2 && call.result.step == 5", "[count(before) <= 2, x.result.step] != [true, 5]"),
];

/**
 * A change document does not repeat each call's earlier calls, so Rego groups them by case. OPA indexes a comprehension
 * of this form and builds it once. A partial rule, `by_case[id] contains c`, would walk all the calls for each case.
 */
export const ORDER_HELPERS = `by_case := {id: calls |
  id := input.cases[_].id
  calls := [c | c := input.calls[_]; c.case_id == id]
}
earlier(x) := [c | some c in by_case[x.case_id]; c.step < x.step]
`;
