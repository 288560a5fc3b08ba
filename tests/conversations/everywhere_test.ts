import assert from "node:assert/strict";
import { join } from "node:path";
import { CORPUS, NO_CORPUS, project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { which } from "../support/programs.ts";
import { NO_VALKEY, startValkey, startWorker } from "../support/valkey.ts";
import { scriptedSimulator } from "./support.ts";

const REMEMBERS = `
carts = {}

def answer(request):
    cart = carts.setdefault(request["conversation_id"], [])
    cart.append(request["input"])
    return {"output": " ".join(cart), "state": {"items": len(cart)}}
`;

/** Conversations with a function that keeps its memory in its own process. */
const shopping = () =>
  project({
    "agent.py": REMEMBERS,
    "driftgate.yaml": {
      repeats: 2,
      simulator: scriptedSimulator("", "", "jam"),
      targets: { agent: { kind: "function", file: "agent.py:answer" } },
      cases: ["tea", "milk", "rice"].map((item) => ({
        id: item,
        turns: [{ input: item }, { input: "salt", assertions: [{ type: "cel", value: "state.items == 2" }] }],
        user: { persona: "Buy jam." },
        assertions: [{ type: "equals", value: `${item} salt jam` }],
      })),
    },
  });

async function verdicts(folder) {
  const { json: { cases } } = await folder.cli("show", "latest", "--json");
  return cases.flatMap(({ samples }) => samples.map(({ passed, error }) => error ?? passed));
}

Deno.test("a function in a worker keeps its memory through a conversation, in a run and in its shards", {
  ignore: !which("python3"),
}, async () => {
  using folder = shopping();
  await folder.cli("run");
  assert.deepEqual(await verdicts(folder), Array(6).fill(true));
  for (const part of [1, 2]) {
    await folder.cli("run", "--shard", `${part}/2`);
    await folder.cli("export", "latest", "-o", `${part}.jsonl`);
  }
  await folder.cli("merge", "1.jsonl", "2.jsonl");
  assert.deepEqual(await verdicts(folder), Array(6).fill(true));
});

Deno.test("a queue's worker takes a conversation whole, with its simulated user", {
  ignore: NO_VALKEY || !which("python3"),
}, async () => {
  await using valkey = await startValkey();
  using folder = shopping();
  await using _worker = await startWorker(folder, valkey.url);
  await folder.cli("run", "--queue", valkey.url);
  assert.deepEqual(await verdicts(folder), Array(6).fill(true));
});

Deno.test("a real incident replays from its stubs, and blocks until it is fixed", { ignore: NO_CORPUS }, async () => {
  const file = join(CORPUS, "trajectories/tau2-airline-before.json");
  const calledIn = (messages) => messages.flatMap(({ tool_calls }) => tool_calls ?? []).map(({ name }) => name);
  const FAULT = "cancel_reservation";
  const { task_id, messages } = JSON.parse(Deno.readTextFileSync(file)).simulations
    .find((one) => calledIn(one.messages).includes(FAULT));
  // The model says again what it said then. The benchmark had it greet first.
  const said = messages.filter(({ role }) => role === "assistant").slice(1);
  await using model = modelServer(({ body }) => {
    const { content, tool_calls } = said[body.messages.filter(({ role }) => role === "assistant").length];
    if (body.messages[0].content === "Careful." && calledIn([{ tool_calls }]).includes(FAULT)) return "I cannot.";
    return completion(content, { calls: tool_calls?.map((call) => [call.name, call.arguments]) });
  });
  const target = (text) => ({
    kind: "prompt",
    text,
    provider: model.provider,
    tools: [...new Set(calledIn(messages))],
  });
  using folder = project({
    "driftgate.yaml": { confirm: 0, targets: { fixed: target("Careful."), old: target("Help.") } },
  });
  const flags = ["--from", file, "--trace", task_id, "--forbid-tool", FAULT, "--keep-personal-data"];
  assert.equal((await folder.cli("cases", "add", ...flags)).code, 0);

  await folder.cli("run", "-t", "old", "--cache");
  assert.deepEqual(await verdicts(folder), [false]);
  const heard = (all) => all.filter(({ role }) => ["user", "tool"].includes(role)).map(({ content }) => content);
  const [replayed, calls] = [heard(model.requests.at(-1).body.messages), model.requests.length];
  assert.ok(replayed.length > 4);
  assert.deepEqual(replayed, heard(messages).slice(0, replayed.length));
  for (const flags of [["--cache"], ["--replay", "latest"]]) {
    await folder.cli("run", "-t", "old", ...flags);
    assert.deepEqual([await verdicts(folder), model.requests.length], [[false], calls]);
  }
  assert.equal((await folder.cli("check", "-t", "old", "--baseline-target", "fixed")).code, 1);
  assert.equal((await folder.cli("check", "-t", "fixed", "--baseline-target", "old")).code, 0);
});
