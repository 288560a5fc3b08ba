import { command } from "../base/cli/command.ts";
import { displayPath } from "../base/host/paths.ts";
import { count, table } from "../base/model/text.ts";
import { usualTarget } from "../engine/select.ts";
import { initProject, type NewProject } from "../workflow/init/init_project.ts";

/** Arguments of driftgate, and what they do. */
type Step = [string, string];

const WORKFLOW_NOTE = "In the workflow, put the account that hosts driftgate in place of OWNER. Add each secret that " +
  'it names to the repository, and make "gate" a required check.';

export default command({
  args: ["[DIR]"],
  details: "Starts from the promptfoo config or the trace files in DIR (default: this folder), or else writes an " +
    "example that runs offline. It overwrites nothing.",
  flags: { github: { type: "boolean", help: "Also write a GitHub workflow that gates each pull request" } },
  async run({ args: [dir = "."], flags, warn }) {
    const project = await initProject(dir, flags);
    const { from, suite, created, kept } = project;
    suite?.warnings.forEach(warn);
    const files = [...created.map((path) => `Created ${path}`), ...kept.map((path) => `Kept your ${path}`)];
    const steps = table(nextSteps(project).map(([args, does]) => [`driftgate ${args}`, does]));
    const paragraphs = [
      introduction(project),
      files.join("\n"),
      `Next${dir === "." ? "" : `, in ${dir}`}:\n${steps.replace(/^/gm, "  ")}`,
      flags.github && WORKFLOW_NOTE,
    ];
    return { json: { from, created, kept }, text: () => paragraphs.filter(Boolean).join("\n\n") };
  },
});

function introduction({ from, suite }: NewProject): string | undefined {
  if (from === "starter") return undefined;
  const { file, targets, cases } = suite!;
  if (from === "suite") {
    const size = `${count(targets.length, "target")} and ${count(cases.length, "case")}`;
    return `${displayPath(file!)} is your suite, as it stands. It has ${size}.`;
  }
  const sides = targets.map((target) => `${target.label} is ${"file" in target && target.file}`).join(", and ");
  return `The suite reads your traces: ${sides}. Check that, and the effect that it guesses for each tool.`;
}

function nextSteps({ from, suite }: NewProject): Step[] {
  if (from === "starter") {
    return [
      ["check --baseline-target baseline", "Compare two prompts, offline: this change passes"],
      ["check -t careless --baseline-target baseline", "This one drops the line about 30 days, and is blocked"],
      ["policy test", "Test the policy"],
    ];
  }
  if (from === "suite") {
    return [
      ["plan", "See what a run would call"],
      [`check${usualTarget(suite!) ? "" : " --all"} --against HEAD`, "After an edit, judge it against the last commit"],
    ];
  }
  const compare: Step[] = suite!.targets.length > 1 ? [["check --baseline-target baseline", "Judge the change"]] : [
    ["run", "Read the traces"],
    ["promote latest", "Make them the baseline"],
    ["check", "After you record them again, judge the change"],
  ];
  return [...compare, ["policy suggest", "Draft rules from what the passing samples always do"]];
}
