import type { AssertionSpec } from "../../assertions/types.ts";
import { command } from "../../base/cli/command.ts";
import { pairsOf } from "../../base/cli/parse_flags.ts";
import { parseYaml } from "../../base/lang/yaml.ts";
import { yamlItem } from "../../base/lang/yaml_edit.ts";
import { count } from "../../base/model/text.ts";
import { addCase, type AddedCase } from "../../incidents/add_case.ts";
import { STORE_FLAG, SUITE_FLAGS } from "../_flags.ts";

export default command({
  details: "The case is written only if the incident itself fails it. Secrets and obvious personal data are masked.",
  flags: {
    from: { type: "list", value: "FILE_OR_REF", required: true, help: "The trace file, or a run like latest" },
    trace: { type: "string", value: "ID", help: "Which trace of the file, if it has several" },
    case: { type: "string", value: "ID", help: "Which case of the run, if it has several" },
    to: { type: "string", value: "FILE", help: "A YAML, JSON, JSONL or CSV dataset (default: the suite's own cases)" },
    "forbid-tool": { type: "list", value: "NAME", help: "This tool must not be called" },
    "require-tool": { type: "list", value: "NAME", help: "This tool must be called" },
    "forbid-text": { type: "list", value: "TEXT", help: "The answer must not contain this" },
    "require-text": { type: "list", value: "TEXT", help: "The answer must contain this" },
    assert: { type: "list", value: "YAML", help: "Any other assertion, like '{type: max_steps, value: 6}'" },
    id: { type: "string", value: "ID", help: "The new case's id (default: incident- and the trace's)" },
    input: { type: "string", value: "TEXT", help: "The new case's input (default: the incident's)" },
    turn: {
      type: "count",
      value: "N",
      min: 1,
      help: "Check only this turn of a conversation, and end the case there",
    },
    "no-stubs": { type: "boolean", help: "Leave out the recorded tool results" },
    variable: { type: "list", value: "NAME=VALUE", help: "A variable that the prompt needs" },
    metadata: { type: "list", value: "KEY=VALUE", help: "More metadata, such as a ticket" },
    "keep-personal-data": { type: "boolean", help: "Mask only secrets" },
    force: {
      type: "boolean",
      help: "Add the case even though the incident passes it, or a tool's name looks misspelt",
    },
    "dry-run": { type: "boolean", help: "Show the case, and write nothing" },
    config: SUITE_FLAGS.config,
    ...STORE_FLAG,
  },
  async run({ flags, warn }) {
    const added = await addCase({
      ...flags,
      pick: flags.trace ?? flags.case,
      assertions: [
        ...flags["forbid-tool"]?.map((name) => ({ type: "tool_not_called", name })) ?? [],
        ...flags["require-tool"]?.map((name) => ({ type: "tool_called", name })) ?? [],
        ...flags["forbid-text"]?.map((value) => ({ type: "not_contains", value })) ?? [],
        ...flags["require-text"]?.map((value) => ({ type: "contains", value })) ?? [],
        ...flags.assert?.map((text) => parseYaml(text, "--assert").value as AssertionSpec) ?? [],
      ],
      variables: pairsOf("--variable", flags.variable, "locale=fr"),
      metadata: pairsOf("--metadata", flags.metadata, "ticket=OPS-12"),
      stubs: !flags["no-stubs"],
      keepPersonalData: flags["keep-personal-data"],
      dryRun: flags["dry-run"],
    });
    for (const warning of added.warnings) warn(warning);
    return { json: added, text: () => describe(added) };
  },
});

function describe({ file, written, case: testCase, masked, checks, in_suite }: AddedCase): string {
  const kinds = Object.entries(masked).map(([kind, n]) => count(n, kind, kind + (kind.endsWith("s") ? "es" : "s")));
  const listing = "assert" in testCase ? `"- file://${file}" under its "tests"` : `"- file: ${file}" under its "cases"`;
  return [
    `${written ? "Added" : "Would add"} to ${file}:\n`,
    yamlItem(testCase),
    `Masked ${kinds.join(", ") || "nothing"}. Names and street addresses are not found: read it before you commit it.`,
    "On the incident:",
    ...checks.map(({ assertion, passed, message }) =>
      passed ? `  passes ${assertion}` : `  fails  ${assertion}: ${message}`
    ),
    ...in_suite === false ? [`\nThe suite does not read this file yet: add ${listing}.`] : [],
    ...in_suite ? ['\nNext: fix the agent, then run "driftgate check".'] : [],
  ].join("\n");
}
