import type { Run } from "../base/model/run.ts";
import type { GateSettings } from "../suite/gate_settings.ts";

// Under `--policy-ref`, a pull request does not choose what the policy gets to see.

/** The runs with the commit's slices and ignored arguments. A case stays in the slices that the baseline has it in. */
export function trustedRuns(baseline: Run, candidate: Run, settings: GateSettings): [Run, Run] {
  const metadata = new Map(baseline.cases.map((runCase) => [runCase.id, runCase.metadata]));
  const cases = candidate.cases.map((one) => ({ ...one, metadata: { ...one.metadata, ...metadata.get(one.id) } }));
  return [framed(baseline, settings), framed({ ...candidate, cases }, settings)];
}

function framed(run: Run, { slices, ignore_args, tools: byTarget = {} }: GateSettings): Run {
  const declared = Object.values(byTarget).flat();
  const tools = run.header.target.tools?.map((tool) => ({
    ...tool,
    ignore_args: declared.flatMap((trusted) => trusted.name === tool.name && trusted.ignore_args || []),
  }));
  return { ...run, header: { ...run.header, slices, ignore_args, target: { ...run.header.target, tools } } };
}
