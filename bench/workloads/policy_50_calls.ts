import assert from "node:assert/strict";
import { traceProject } from "../support/traces.ts";
import { arrange, driftgate, type Workload, write } from "../support/workload.ts";

const CASES = 10_000;

const RULES = {
  "arguments alone": { each: "calls", require: "call.args.amount < 1000" },
  "call.before on every call": {
    each: "calls",
    require:
      '!call.before.exists(c, c.tool == "issue_refund" && c.status == "error" && c.args.order == call.args.order)',
  },
  "results": {
    each: "calls",
    when: 'call.tool == "issue_refund"',
    require: 'call.before.exists(c, c.tool == "verify_identity" && c.args.order == call.args.order && c.result.ok)',
  },
  "origins": { each: "arguments", when: 'argument.name == "order"', require: "size(argument.origins) > 0" },
};

export default {
  title: "diff, 10,000 traces of 50 calls, under one rule that reads more and more",
  rounds: 1,
  async prepare(dir) {
    await arrange(await traceProject(dir, CASES, { steps: 101 }), "run");
    return Object.fromEntries(
      Object.entries(RULES).map(([name, rule], index) => {
        write(dir, `${index}.yaml`, { extends: [], rules: [{ id: "rule", ...rule }] });
        const verify = (stdout: string) => assert.match(stdout, /PASS[^]*500000 tool calls/);
        return [name, { command: driftgate(`diff baseline candidate --policy ${index}.yaml`), verify }];
      }),
    );
  },
} satisfies Workload;
