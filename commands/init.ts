import { command } from "../base/cli/command.ts";
import { initProject } from "../workflow/init_project.ts";
import { schemaOf } from "../workflow/schema_of.ts";

const NEXT = `Next:
  driftgate check --baseline-target baseline   Compare the two prompts, offline, and judge the change
  driftgate policy test                        Test the policy

Then delete the line about 30 days from prompts/candidate.md, and check again to see the change blocked.`;

export default command({
  args: ["[DIR]"],
  details: "Writes into DIR (default: this folder), and overwrites nothing.",
  flags: {},
  async run({ args: [dir = "."] }) {
    const { created, kept } = initProject(dir, { suite: await schemaOf("suite"), policy: await schemaOf("policy") });
    const lines = [...created.map((path) => `Created ${path}`), ...kept.map((path) => `Kept your ${path}`)];
    const next = dir === "." ? NEXT : NEXT.replace("Next:", () => `Next, in ${dir}:`);
    return { json: { created, kept }, text: () => `${lines.join("\n")}\n\n${next}` };
  },
});
