import { command } from "../base/cli/command.ts";
import { openGate } from "../gate/open_gate.ts";
import { renderPreferences } from "../report/preferences_text.ts";
import { unblind } from "../workflow/unblind.ts";

export default command({
  args: ["FILE..."],
  details: 'Each FILE is what one person saved from the page of "driftgate report A B --blind".',
  flags: {
    key: { type: "list", required: true, value: "KEYFILE", help: "The key that was written beside the page" },
  },
  async run({ args, flags }) {
    const preferences = unblind(args, flags.key, (await openGate()).policy.alpha);
    return { json: preferences, text: () => renderPreferences(preferences) };
  },
});
