// What each built package must be able to do. `run(folder, ...args)` runs its command in a project.
import assert from "node:assert/strict";
import { agent, CHAT, SPANS } from "../runners/captured_agent.ts";
import { project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";

async function assertPasses(run, folder, passed, ...flags) {
  const done = await run(folder, "run", "--json", ...flags);
  assert.equal(done.code, 0, done.stdout + done.stderr);
  assert.equal(done.stderr, "");
  assert.equal(done.json.runs[0].passed, passed, done.stdout);
}

/** An agent is heard through the model proxy and through spans. */
export async function assertCaptures(run) {
  await using server = modelServer(() => completion(null, { calls: [["refund", { order: "A17" }]] }));
  const spans =
    `${SPANS} await post(url, zipped(batch(span("a", "", {}), tool("a"))), { "content-encoding": "gzip" });`;
  using folder = project({
    "driftgate.yaml": {
      targets: {
        proxied: agent("openai", `${CHAT} await (await chat(input)).json(); console.log("Done")`, {
          provider: server.provider,
        }),
        traced: agent("otel", `${spans} console.log("Done")`),
      },
      cases: [{ input: "refund", assertions: [{ type: "tool_called", name: "refund" }] }],
    },
  });
  for (const target of ["proxied", "traced"]) await assertPasses(run, folder, 1, "-t", target);
}

/** A bundler can break a library that is loaded late, so this uses those that the main job does not. */
export async function assertLoadsLibraries(run) {
  const schema = (draft) => ({ $schema: draft, required: ["day"], properties: { day: { format: "date" } } });
  const drafts = [undefined, ...["2019-09", "2020-12"].map((name) => `https://json-schema.org/draft/${name}/schema`)];
  using folder = project({
    "cases/days.csv": "id,input\ngood,2027-01-04\nbad,never\n",
    "agent.ts": "export const answer = ({ input }: { input: string }) => ({ output: { day: input } });",
    "policy.yaml": "rules: [{ id: never, each: cases, require: case.id.matches('^g') }]",
    "driftgate.yaml": {
      targets: { candidate: { kind: "function", file: "agent.ts:answer" } },
      defaults: { assertions: drafts.map((draft) => ({ type: "json_schema", schema: schema(draft) })) },
      cases: [{ file: "cases/*.csv" }],
    },
  });
  const { json } = await run(folder, "run", "--json");
  assert.deepEqual([json.runs?.[0].passed, json.runs?.[0].failed], [1, 1], JSON.stringify(json));
  for (
    const [code, line] of [
      [0, "promote latest"],
      [1, "check --policy policy.yaml"],
      [0, "accept --policy policy.yaml --reason test"],
      [0, "check --policy policy.yaml -o review.html"],
      [0, "trend -o trend.html"],
      [0, "schema suite"],
    ]
  ) {
    const done = await run(folder, ...line.split(" "));
    assert.equal(done.code, code, `${line}\n${done.stdout}${done.stderr}`);
  }
}
