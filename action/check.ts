// The second step: runs `driftgate check`, and fails unless the verdict is pass.
import { join } from "node:path";
import { exists } from "../base/host/files.ts";
import { input, isOn, setOutputs, step, variable } from "./runner.ts";

/** These hold no input, output, argument or assertion text. */
const PUBLIC_REPORTS = ["review.md", "junit.xml", "results.sarif"];
const REPORTS = [...PUBLIC_REPORTS, "review.html", "decision.json"];
const VERDICTS = ["pass", "block", "inconclusive"];

await step(async () => {
  // Outside the checkout, where a pull request could have committed a store or a report.
  const folder = Deno.makeTempDirSync({ dir: variable("RUNNER_TEMP"), prefix: "driftgate-" });
  const reports = join(folder, "reports");
  const flags = {
    config: input("config"),
    target: input("target"),
    baseline: input("baseline"),
    against: input("baseline") ? "" : input("base"),
    setup: input("setup"),
    "policy-ref": isOn("approved") ? "" : input("base"),
    store: join(folder, "store"),
  };
  const home = variable("GITHUB_ACTION_PATH");
  const args = [
    ...["run", "-A", "--quiet", "--config", join(home, "deno.json"), join(home, "cli.ts"), "check"],
    ...Object.entries(flags).filter(([, value]) => value).map(([name, value]) => `--${name}=${value}`),
    ...REPORTS.map((name) => `--output=${join(reports, name)}`),
    ...words(input("args")),
  ];
  const { code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;

  // An exit code is a verdict only if there is a decision behind it.
  const judged = exists(join(reports, "decision.json"));
  Deno.exitCode = judged ? Math.min(code, 2) : 2;
  setOutputs({ verdict: VERDICTS[Deno.exitCode] });
  if (judged) setOutputs({ reports, artifact: isOn("upload-outputs") ? reports : publicCopy(reports) });
});

function publicCopy(reports: string): string {
  const copy = `${reports}-public`;
  Deno.mkdirSync(copy);
  for (const name of PUBLIC_REPORTS) Deno.copyFileSync(join(reports, name), join(copy, name));
  return copy;
}

function words(text: string): string[] {
  return (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
