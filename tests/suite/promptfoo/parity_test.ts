import assert from "node:assert/strict";
import { join } from "node:path";
import { outputOf } from "../../../assertions/kind.ts";
import { tryJson } from "../../../base/model/json.ts";
import { prepareTarget } from "../../../runners/prepare_target.ts";
import { loadSuite } from "../../../suite/load_suite.ts";
import { compilePrompt } from "../../../suite/render_prompt.ts";
import { project, ROOT } from "../../support/cli.ts";
import { which } from "../../support/programs.ts";
import { parityModel } from "./parity_model.ts";
import { meanings } from "./parity_requests.ts";
import recorded from "./parity/recorded.json" with { type: "json" };

const FOLDER = join(ROOT, "tests/suite/promptfoo/parity");

// promptfoo saves a prompt that is JSON without its spaces.
const compact = (text) => tryJson(text) instanceof Object ? JSON.stringify(tryJson(text)) : text;

/** One line for each cell, as bench/promptfoo_parity.ts writes promptfoo's. `model` is called, if the config has one. */
async function cellsOf(name, model) {
  const config = `${Deno.readTextFileSync(join(FOLDER, name))}env: ${JSON.stringify(model?.env)}
`;
  using folder = project({ "promptfooconfig.yaml": config });
  const suite = await loadSuite(model ? folder.path("promptfooconfig.yaml") : join(FOLDER, name));
  // The keys of whoever runs the tests must not win.
  suite.overrides = model?.env;
  const cells = [];
  for (const [column, target] of suite.targets.entries()) {
    const [prepared, prompt] = [await prepareTarget(suite, target), await compilePrompt(target.prompt)];
    for (const each of prepared.cases) {
      const sample = await prepared.sample({ target: prepared, case: each, repeat: 0 }, new AbortController().signal);
      assert.equal(sample.error, undefined, target.label);
      const cell = `${column} ${sample.passed ? "pass" : "fail"} ${sample.score.toFixed(3)} ${
        compact(prompt.text(each))
      }`;
      cells.push(model ? `${cell} → ${JSON.stringify(outputOf(sample))}` : cell);
    }
  }
  return cells.sort();
}

for (const [name, expected] of Object.entries(recorded.cells)) {
  const requests = recorded.requests[name];
  const ignore = !which("python3") && name === "scripts.yaml";
  const same = requests ? "requests, output" : "prompt";
  Deno.test(`${name} gets the ${same}, verdict and score of promptfoo ${recorded.version}`, { ignore }, async () => {
    await using model = requests && parityModel();
    const cells = await cellsOf(name, model);
    if (model) assert.deepEqual(meanings(model.taken()), meanings(requests.map((text) => JSON.parse(text))));
    assert.deepEqual(cells, expected);
  });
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
