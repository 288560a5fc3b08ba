import { command } from "../base/cli/command.ts";
import { count } from "../base/model/text.ts";
import { withoutLocalSecrets } from "../base/secrets/variable_secrets.ts";
import { stepTree } from "../report/step_tree.ts";
import { pickTrace, readTraces } from "../traces/read_traces.ts";

export default command({
  args: ["FILE..."],
  details: "The format is recognised from the content. Several files are read as one, which joins logs to their spans.",
  flags: { id: { type: "string", value: "ID", help: "Only the trace with this id, or its unique start" } },
  async run({ args, flags }) {
    const { format, traces: all } = await readTraces(args);
    const traces = await withoutLocalSecrets(flags.id === undefined ? all : [pickTrace(all, flags.id)]);
    return {
      json: { format, traces },
      text: () => [`${count(traces.length, "trace")} (${format})`, ...traces.map(stepTree)].join("\n\n"),
    };
  },
});
