import assert from "node:assert/strict";
import { exec } from "../../tests/support/cli.ts";
import { POLICY, REGO } from "../support/rules.ts";
import { traceProject } from "../support/traces.ts";
import { driftgate, parsing, peer, type Workload, write } from "../support/workload.ts";

export default {
  title: "gate, 20 rules over 10,000 cases and their 30,000 tool calls",
  async prepare(dir) {
    await traceProject(dir, 10_000);
    write(dir, "policy.yaml", POLICY);
    write(dir, "policy/main.rego", REGO);
    const { json } = await exec(driftgate("check --policy policy.yaml --json") as [string], { cwd: dir });
    write(dir, "change.json", json.change);
    const findings = json.findings.map(({ rule, subject }: Record<string, string>) => `${rule} ${subject}`).sort();
    assert.ok(findings.length > 500);
    return {
      driftgate: {
        command: driftgate("gate change.json --policy policy.yaml"),
        code: 1,
        verify: (stdout) => assert.ok(stdout.includes(String(findings.length)), stdout),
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
} satisfies Workload;
