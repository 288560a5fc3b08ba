import assert from "node:assert/strict";
import { asOtlp, chat, span, tool } from "../../tests/support/spans.ts";
import { driftgate, overFloor, parsing, prints, times, type Workload, write } from "../support/workload.ts";

const [BATCHES, TRACES_EACH] = [320, 100];

function spansOf(index: number): object[] {
  const ids = { trace_id: index.toString(16).padStart(32, "0") };
  const asked = `Where is order ${index}? ${"It was due on Monday and has not come. ".repeat(10)}`;
  const args = { order: index };
  return [
    span("root", undefined, [0, 100], { "gen_ai.operation.name": "invoke_agent" }, ids),
    ...times(3, (turn) => [
      span(`m${turn}`, "root", [turn * 20, turn * 20 + 9], chat([["find", args, `c${turn}`]], [9, 2], asked), ids),
      span(`t${turn}`, "root", [turn * 20 + 10, turn * 20 + 19], tool("find", args, `c${turn}`), ids),
    ]).flat(),
    span("answer", "root", [80, 99], chat(["It is on its way."], [9, 2], asked), ids),
  ];
}

export default {
  title: "trace and check, 200 MB of OTLP spans a side, as JSON Lines",
  rounds: 3,
  prepare(dir) {
    const batch = (number: number) => asOtlp(times(TRACES_EACH, (i) => spansOf(number * TRACES_EACH + i + 1)).flat());
    write(dir, "spans.jsonl", times(BATCHES, (number) => JSON.stringify(batch(number))).join("\n"));
    assert.ok(Deno.statSync(`${dir}/spans.jsonl`).size >= 200e6);
    Deno.copyFileSync(`${dir}/spans.jsonl`, `${dir}/before.jsonl`);
    const target = (file: string) => ({ kind: "trace", file, records: { case: "record.input" } });
    write(dir, "driftgate.yaml", {
      targets: { baseline: target("before.jsonl"), candidate: target("spans.jsonl") },
      defaults: { assertions: [{ type: "tool_called", name: "find" }] },
    });
    return {
      check: { command: driftgate("check --baseline-target baseline"), verify: prints(/PASS[^]*32,000 of 32,000/) },
      trace: {
        command: driftgate("trace spans.jsonl --json"),
        verify: (stdout) => assert.equal(JSON.parse(stdout).traces.length, BATCHES * TRACES_EACH),
      },
      floor: parsing("spans.jsonl", BATCHES),
    };
  },
  goals: (timings) => [...overFloor(timings), { what: "MB of check", value: timings.check.mb, most: 500 }],
} satisfies Workload;
