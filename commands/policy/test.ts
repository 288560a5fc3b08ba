import { command } from "../../base/cli/command.ts";
import { placed } from "../../base/model/errors.ts";
import { count } from "../../base/model/text.ts";
import { type PolicyTestReport, testPolicies } from "../../workflow/test_policies.ts";

export default command({
  args: ["[FILE_OR_FOLDER...]"],
  details: "With no argument, runs every *.test.yaml under the working directory.",
  flags: {},
  async run({ args, warn }) {
    const report = await testPolicies(args.length > 0 ? args : undefined);
    for (const warning of report.warnings) warn(warning);
    return { code: report.failed > 0 ? 1 : 0, json: report, text: () => describe(report) };
  },
});

function describe({ passed, failed, tests, untested }: PolicyTestReport): string {
  const lines: string[] = [];
  for (const [file, results] of Map.groupBy(tests, (test) => test.file)) {
    lines.push(file);
    for (const { name, line, problems } of results) {
      lines.push(problems.length === 0 ? `  ok    ${name}` : `  FAIL  ${name} (${file}:${line})`);
      for (const problem of problems) lines.push(problem.replace(/^/gm, "        "));
    }
  }
  if (untested.length > 0) lines.push("", "No test makes these rules fail:");
  for (const rule of untested) lines.push(`  ${placed(rule, rule.rule)}`);
  return [...lines, "", `${count(tests.length, "test")}: ${passed} passed, ${failed} failed`].join("\n");
}
