import { command } from "../../base/cli/command.ts";
import { evalExpression } from "../../workflow/eval_expression.ts";
import { STORE_FLAG } from "../_flags.ts";
import { GATE_FLAGS, gateOptions } from "../_policy_flags.ts";

export default command({
  args: ["EXPR", "[A]", "[B]"],
  details:
    `A and B are the baseline and candidate runs; A alone is a saved change document or decision. With neither, it
uses the newest stored check, or else "previous" and "latest". The policy's params and variables are in scope.`,
  flags: { ...GATE_FLAGS, ...STORE_FLAG },
  async run({ args: [expression, ...on], flags, output }) {
    const result = await evalExpression(expression, on, { ...gateOptions(flags), store: flags.store });
    if (on.length === 0) output.stderr(`on runs ${result.baseline} and ${result.candidate}\n`);
    // JSON has no spelling for an infinite growth.
    const { value } = result;
    return { json: result, text: () => typeof value === "number" ? String(value) : JSON.stringify(value, null, 2) };
  },
});
