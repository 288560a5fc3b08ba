import { command } from "../base/cli/command.ts";
import { openGate } from "../gate/open_gate.ts";
import { readChange } from "../gate/read_change.ts";
import { GATE_FLAGS, gateOptions } from "./_policy_flags.ts";
import { presentVerdict, REPORT_FLAGS } from "./_verdict.ts";

export default command({
  args: ["FILE"],
  details:
    "FILE is a change document, or a decision as --json or -o FILE.json writes it. Only read permission is needed.",
  flags: { ...GATE_FLAGS, ...REPORT_FLAGS },
  async run({ args: [file], flags, output }) {
    const gate = await openGate(gateOptions(flags));
    return presentVerdict(gate.judgeSaved(readChange(file)), flags, output);
  },
});
