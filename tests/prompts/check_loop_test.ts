import assert from "node:assert/strict";
import { registryOf } from "./support.ts";

const prompt = (ref) => ({ kind: "prompt", prompt: `triage@${ref}` });
const SUITE = {
  project: "support",
  provider: { type: "mock" },
  targets: { served: prompt("current"), good: prompt(2), bad: prompt(3) },
  cases: ["free", "pro"].map((plan) => ({
    id: plan,
    variables: { plan },
    metadata: { plan },
    assertions: [{ type: "contains", value: `refund for ${plan}` }],
  })),
};

Deno.test("check and promote record the results that moves go by", async () => {
  using folder = await registryOf("A refund for ${plan}.", "A quick refund for ${plan}.", "Nothing for ${plan}.");
  folder.write({ "driftgate.yaml": SUITE });
  const exits = async (code, line) => {
    const done = await folder.cli(...line.split(" "));
    assert.equal(done.code, code, `${line}\n${done.stdout}${done.stderr}`);
  };
  const verdicts = async () =>
    (await folder.main("list", "triage", "--json")).json.versions.map((version) => version.eval?.verdict);

  await exits(0, "run -t served");
  assert.deepEqual(await verdicts(), [undefined, undefined, undefined]);
  await exits(0, "promote latest --baseline production");
  await exits(0, "check -t good --filter plan=pro");
  assert.deepEqual(await verdicts(), ["pass", undefined, undefined]);
  await exits(0, "check -t good");
  await exits(1, "check -t bad");
  assert.deepEqual(await verdicts(), ["pass", "pass", "block"]);

  await exits(1, "prompt promote triage --to 3 --by ops");
  await exits(0, "prompt promote triage --to 2 --by ops");
  await exits(0, "prompt rollback triage --to 1 --by ops");
  assert.equal(await folder.served(), 1);
});
