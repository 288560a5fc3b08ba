import assert from "node:assert/strict";
import { join } from "node:path";
import { project, ROOT } from "../../support/cli.ts";

Deno.test("the locales example is blocked, though its average is better", async () => {
  using folder = project();
  const config = join(ROOT, "examples/promptfoo-locales/promptfooconfig.yaml");
  const { code, json: { change } } = await folder.cli("check", "-c", config, "--baseline-target", "baseline", "--json");
  const passes = ({ baseline, candidate }) => [baseline.passed, candidate.passed];
  assert.equal(code, 1);
  assert.deepEqual(passes(change.summary), [6, 9]);
  assert.deepEqual(passes(change.slices.find(({ id }) => id === "locale=fr")), [3, 0]);
});
