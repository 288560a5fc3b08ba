import assert from "node:assert/strict";
import { join } from "node:path";
import { tryJson } from "../../../base/model/json.ts";
import { prepareTarget } from "../../../runners/prepare_target.ts";
import { loadSuite } from "../../../suite/load_suite.ts";
import { compilePrompt } from "../../../suite/render_prompt.ts";
import { project, ROOT } from "../../support/cli.ts";
import { which } from "../../support/programs.ts";
import recorded from "./parity/recorded.json" with { type: "json" };

const FOLDER = join(ROOT, "tests/suite/promptfoo/parity");

// promptfoo saves a prompt that is JSON without its spaces.
const compact = (text) => tryJson(text) instanceof Object ? JSON.stringify(tryJson(text)) : text;

for (const [name, expected] of Object.entries(recorded.cells)) {
  const ignore = !which("python3") && name === "scripts.yaml";
  Deno.test(
    `${name} gets the prompt, verdict and score of promptfoo ${recorded.version} in each cell`,
    { ignore },
    async () => {
      const suite = await loadSuite(join(FOLDER, name));
      const cells = [];
      for (const [column, target] of suite.targets.entries()) {
        const [prepared, prompt] = [await prepareTarget(suite, target), await compilePrompt(target.prompt)];
        for (const each of prepared.cases) {
          const sample = await prepared.sample(
            { target: prepared, case: each, repeat: 0 },
            new AbortController().signal,
          );
          assert.equal(sample.error, undefined);
          cells.push(
            `${column} ${sample.passed ? "pass" : "fail"} ${sample.score.toFixed(3)} ${compact(prompt.text(each))}`,
          );
        }
      }
      assert.deepEqual(cells.sort(), expected);
    },
  );
}

Deno.test("the CLI runs a config from another folder, with promptfoo's totals", async () => {
  using folder = project();
  const { runs } = (await folder.cli("run", "--all", "-c", join(FOLDER, "scenarios.yaml"), "--json")).json;
  const tally = (column, verdict) =>
    recorded.cells["scenarios.yaml"].filter((cell) => cell.startsWith(`${column} ${verdict}`)).length;
  assert.deepEqual(
    runs.map(({ target, passed, failed }) => [target, passed, failed]),
    ["prompts-1", "prompts-2", "chat"].map((label, column) => [label, tally(column, "pass"), tally(column, "fail")]),
  );
});
