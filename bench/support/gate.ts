import assert from "node:assert/strict";
import { count } from "../../base/model/text.ts";
import { exec } from "../../tests/support/cli.ts";
import { policyOf, regoOf, type Rule, RULES } from "./rules.ts";
import { traceProject } from "./traces.ts";
import { driftgate, parsing, peer, type Workload, write } from "./workload.ts";

interface Options {
  rules?: Rule[];
  /** Rego that the rules share. */
  helpers?: string;
  keepCalls: boolean;
  /** Some of the candidate's calls fail, or are left out. */
  slips?: boolean;
  /** The goal, in times conftest's speed. */
  least: number;
}

/** `gate` and conftest on one change document, in which each must make the same findings. */
export function gateWorkload(title: string, { rules = RULES, helpers, keepCalls, slips, least }: Options): Workload {
  return {
    title,
    async prepare(dir) {
      const json = async (args: string) => (await exec(driftgate(`${args} --json`) as [string], { cwd: dir })).json;
      await traceProject(dir, 10_000, { slips });
      write(dir, "policy.yaml", policyOf(rules));
      write(dir, "policy/main.rego", regoOf(rules, helpers));
      const { change } = await json("check --policy policy.yaml");
      write(dir, "change.json", keepCalls ? change : { ...change, calls: [] });
      const gate = "gate change.json --policy policy.yaml";
      const found: Record<string, string>[] = (await json(gate)).findings;
      const findings = found.map(({ rule, subject }) => `${rule} ${subject}`).sort();
      assert.ok(findings.length > 400);
      return {
        driftgate: {
          command: driftgate(gate),
          code: 1,
          verify: (stdout) => assert.ok(stdout.includes(count(findings.length, "blocking finding")), stdout),
        },
        floor: parsing("change.json", 1),
        conftest: peer("conftest", "test change.json --output json", {
          code: 1,
          verify: (stdout) =>
            assert.deepEqual(JSON.parse(stdout)[0].failures.map(({ msg }: { msg: string }) => msg).sort(), findings),
        }),
      };
    },
    goals: ({ driftgate, floor, conftest }) => [
      { what: "times the floor", value: driftgate.ms / floor.ms },
      { what: "times conftest's speed", value: conftest.ms / driftgate.ms, least },
    ],
  };
}
