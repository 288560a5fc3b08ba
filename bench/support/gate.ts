import assert from "node:assert/strict";
import { exec } from "../../tests/support/cli.ts";
import { POLICY, REGO } from "./rules.ts";
import { traceProject } from "./traces.ts";
import { driftgate, parsing, peer, type Workload, write } from "./workload.ts";

/** `gate` and conftest on one change document, in which each must make the same findings. */
export function gateWorkload(title: string, keepCalls: boolean): Workload {
  return {
    title,
    async prepare(dir) {
      const json = async (args: string) => (await exec(driftgate(`${args} --json`) as [string], { cwd: dir })).json;
      await traceProject(dir, 10_000);
      write(dir, "policy.yaml", POLICY);
      write(dir, "policy/main.rego", REGO);
      const { change } = await json("check");
      write(dir, "change.json", keepCalls ? change : { ...change, calls: [] });
      const gate = "gate change.json --policy policy.yaml";
      const found: Record<string, string>[] = (await json(gate)).findings;
      const findings = found.map(({ rule, subject }) => `${rule} ${subject}`).sort();
      assert.ok(findings.length > 400);
      return {
        driftgate: {
          command: driftgate(gate),
          code: 1,
          verify: (stdout) => assert.ok(stdout.includes(`${findings.length} blocking findings`), stdout),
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
      { what: "times conftest's speed", value: conftest.ms / driftgate.ms, least: 3 },
    ],
  };
}
