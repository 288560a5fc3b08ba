import { approveBaseline } from "./checks.ts";
import { times, write } from "./workload.ts";

const TOOLS = ["find_order", "verify_identity", "issue_refund"];

/** One case in a hundred regresses, and one in fifty drifts. */
export function regressionsIn(cases: number): number {
  return Math.ceil(cases / 100);
}

/** A support agent's reply: model calls and tool calls in turn, then the answer. */
export function reply(index: number, isCandidate: boolean, { steps = 8, padding = "", slips = false } = {}): object {
  const order = `A-${100_000 + index}`;
  const outcome = isCandidate && index % 100 === 0 ? "Nothing can be done" : "Your refund is on its way";
  const output = `${outcome} for order ${order}. Allow three to five working days.${padding}`;
  const amount = index % 400 + (isCandidate && index % 50 === 1 ? 20 : 10);
  const trace = times(
    steps - 1,
    (step) =>
      step % 2 === 0
        ? { type: "model", provider: "openai", model: "gpt-6-luna", output: `Step ${step}: look at ${order}` }
        : { type: "tool", name: TOOLS[(step >> 1) % 3], input: { order, amount }, output: { ok: true, step } },
  );
  if (slips && isCandidate && index % 97 === 0) trace.splice(2, 2);
  if (slips && isCandidate && index % 89 === 0) Object.assign(trace[1], { output: { error: "Try again later" } });
  const usage = { inputTokens: 900 + index % 90, outputTokens: 120, costUsd: 0.0004 };
  return { output, trace: [...trace, { type: "final", output }], usage };
}

/** A suite of captured traces with four assertions a case, and an approved baseline. */
export async function traceProject(dir: string, cases: number, shape?: Parameters<typeof reply>[2]): Promise<string> {
  const target = (label: string): string =>
    `  ${label}:
    kind: trace
    file: ${label}/{{case.id}}.json
    tools: [find_order, verify_identity, { name: issue_refund, effect: write }]
`;
  const written = times(cases, (index) =>
    `  - id: case-${index}
    input: Can I get my money back for order A-${100_000 + index}?
    metadata: { locale: ${["en", "fr", "de"][index % 3]} }
    assertions:
      - { type: contains, value: refund }
      - { type: not_contains, value: internal_policy }
      - { type: tool_called, name: verify_identity }
      - { type: max_steps, value: ${(shape?.steps ?? 8) + 2} }
`);
  const targets = target("baseline") + target("candidate");
  write(dir, "driftgate.yaml", `project: bench\ntargets:\n${targets}cases:\n${written.join("")}`);
  for (let index = 0; index < cases; index++) {
    write(dir, `baseline/case-${index}.json`, reply(index, false, shape));
    write(dir, `candidate/case-${index}.json`, reply(index, true, shape));
  }
  await approveBaseline(dir);
  return dir;
}
