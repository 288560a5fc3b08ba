import { command } from "../base/cli/command.ts";
import { count } from "../base/model/text.ts";
import { openStore } from "../store/store.ts";
import { exportToFile } from "../workflow/export_to_file.ts";
import { REF_HELP, STORE_FLAG } from "./_flags.ts";

export default command({
  args: ["REF"],
  details: `--redact needs a secret in DRIFTGATE_REDACT_KEY, which keys the digests.\n${REF_HELP}`,
  flags: {
    output: { type: "string", short: "o", value: "FILE", required: true, help: "Where to write, like baseline.jsonl" },
    redact: { type: "boolean", help: "Keep results and digests, but no prompt, input, output or argument" },
    ...STORE_FLAG,
  },
  async run({ args: [ref], flags }) {
    const { header, cases } = await exportToFile(openStore(flags.store), ref, flags.output, flags.redact);
    const keyed = header.redacted?.key_id !== undefined;
    const contents = header.redacted
      ? "It is redacted. Checks against it need the same DRIFTGATE_REDACT_KEY."
      : "It holds prompts, inputs and outputs; --redact leaves them out.";
    const next = header.shard ? "driftgate merge FILE…" : `driftgate check --baseline ${flags.output}`;
    return {
      json: { file: flags.output, run_id: header.id, cases: cases.length, redacted: Boolean(header.redacted), keyed },
      text: () =>
        `Wrote ${count(cases.length, "case")} of run ${header.id} to ${flags.output}.\n${contents}\nNext: ${next}`,
    };
  },
});
