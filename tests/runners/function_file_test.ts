import assert from "node:assert/strict";
import * as fc from "fast-check";
import { PIECE_LENGTH, repliesIn } from "../../base/host/workers/protocol.ts";
import { assertRefused, assertRegression, commit, repository, suiteOf } from "../gate/two_commits.ts";
import { project } from "../support/cli.ts";
import { completion, modelServer } from "../support/model_server.ts";
import { which } from "../support/programs.ts";
import { numbered, take, takeOne } from "./take.ts";

const needsPython = { ignore: !which("python3") };
const inFile = (file, more) => ({ kind: "function", file, ...more });
const asking = (...inputs) => inputs.map((input, index) => ({ id: `c${index}`, input }));

const PYTHON = `
import asyncio, ctypes, os, subprocess, sys, time
print("loading", end="")
calls = 0

async def answer(request):
    global calls
    calls += 1
    asked = request["case"]["input"]
    print('{"output": "printed"}', end="")
    ctypes.CDLL(None).puts(b"from C")
    subprocess.run("cat; yes | head -c 200000", shell=True)
    await asyncio.sleep(0)
    if asked == "raise": raise KeyError("no such order")
    if asked == "crash": print("about to fall", file=sys.stderr); os._exit(3)
    if asked == "hang": time.sleep(600)
    if asked == "nothing": return {"output": None}
    if asked == "odd": return float("nan")
    return {"output": [calls, asked], "trace": []}
`;

const JAVASCRIPT = `
console.log("loading");
let calls = 0;
async function answer({ input }) {
  calls++;
  process.stdout.write('{"output": "printed"}');
  spawnSync("sh", ["-c", "yes | head -c 200000"], { stdio: "inherit" });
  if (input === "raise") throw new RangeError("no such order");
  if (input === "crash") { console.error("about to fall"); process.exit(3); }
  if (input === "hang") for (;;);
  if (input === "nothing") return { output: undefined };
  if (input === "odd") return NaN;
  return { output: [calls, input], trace: [] };
}
`;
const COMMON_JS = `const { spawnSync } = require("node:child_process");${JAVASCRIPT}module.exports = { answer };`;
const MODULE = `import { spawnSync } from "node:child_process"; await 0;${JAVASCRIPT}export { answer };`;

const LANGUAGES = [
  ["agent.py", PYTHON, needsPython],
  ["agent.js", COMMON_JS, {}],
  ["agent.ts", `enum Mood { Calm }\n${MODULE}`, {}],
];

for (const [file, source, options] of LANGUAGES) {
  Deno.test(`${file}: a worker outlives prints and exceptions, and a crash fails one sample`, options, async () => {
    const long = "é😀\n".repeat(50_000);
    const cases = asking("a", "raise", "nothing", "odd", long, "crash", "b");
    const samples = await take(inFile(`${file}:answer`), { files: { [file]: source }, cases, concurrency: 1 });
    const [first, raised, nothing, odd, large, crashed, next] = samples;
    assert.deepEqual([first, large, next].map(({ output }) => JSON.parse(output)), [[1, "a"], [5, long], [1, "b"]]);
    assert.deepEqual(first.trace, []);
    assert.match(raised.error, /it raised \w+Error: '?no such order[^]*agent\.\w\w/);
    assert.match(nothing.error, /nothing at "output"/);
    assert.match(odd.error, /not usable/);
    assert.match(crashed.error, /exited with code 3/);
  });

  Deno.test(`${file}: a time-out replaces the worker`, options, async () => {
    const target = inFile(`${file}:answer`, { timeout_ms: 3000, workers: 1 });
    const [hung, next] = await take(target, { files: { [file]: source }, cases: asking("hang", "b") });
    assert.match(hung.error, /timed out after 3000 ms/);
    assert.equal(next.output, '[1,"b"]');
  });
}

Deno.test("samples run at once in workers of their own", needsPython, async () => {
  const meet = `import os, time
def answer(request):
    open(request["id"] + ".here", "w").close()
    while sum(name.endswith(".here") for name in os.listdir()) < 3: time.sleep(0.01)
    return os.getpid()`;
  const samples = await take(inFile("a.py:answer"), { files: { "a.py": meet }, cases: numbered(9), concurrency: 3 });
  assert.equal(new Set(samples.map(({ output }) => output)).size, 3);
});

Deno.test("a file that can be loaded only once is served by one worker", needsPython, async () => {
  const once = `import time\nopen("lock", "x")\ndef answer(request):\n    time.sleep(0.1)\n    return "ok"`;
  const samples = await take(inFile("a.py:answer"), { files: { "a.py": once }, cases: numbered(6) });
  assert.deepEqual(samples.map(({ output }) => output), Array(6).fill("ok"));
});

Deno.test("a file in a package imports its neighbours, and long integers keep their digits", needsPython, async () => {
  const files = {
    "src/shop/__init__.py": "",
    "src/shop/words.py": "A = 2 ** 70",
    "src/shop/agent.py": `from . import words
from shop.words import A
class Agent:
    def run(self, request): return [words.A, A, request["messages"][0]["content"]]
agent = Agent()`,
  };
  const { output } = await takeOne(inFile("src/shop/agent.py:agent.run"), { files });
  assert.equal(output, `[${2n ** 70n},${2n ** 70n},"hi"]`);
});

Deno.test("a file that fails to load, or a missing interpreter, is the error of each sample", needsPython, async () => {
  const files = { "a.py": "import no_such_package\ndef answer(request): pass" };
  const samples = await take(inFile("a.py:answer"), { files, cases: numbered(2) });
  for (const { error } of samples) assert.match(error, /Cannot load .*a\.py: .*no_such_package[^]*line 1/);
  const { error } = await takeOne(inFile("a.py:answer", { interpreter: "no-such-python" }), { files });
  assert.match(error, /"no-such-python" was not found/);
});

Deno.test("a function that does not exist is refused with its line, and plan runs no code", needsPython, async () => {
  const suite = (file) =>
    `project: p\ntargets:\n  agent:\n    kind: function\n    file: ${file}\ncases: [{ input: hi }]`;
  using folder = project({ "agent.py": 'open("ran", "w")\ndef answer(request):\n    reply = 1\n' });
  const refusals = [
    ["plan", "agent.py:anwser", /has no function "anwser"[^]*did you mean "answer"/],
    ["plan", "agent.py", /names no function/],
    ["plan", "agnet.py:answer", /does not exist[^]*did you mean "agent.py"/],
    ["plan", "agent.rb:answer", /is no Python, JavaScript or TypeScript file/],
  ];
  async function assertRefusal([command, file, message]) {
    folder.write({ "driftgate.yaml": suite(file) });
    const { code, stderr } = await folder.cli(command);
    assert.equal(code, 2, stderr);
    assert.match(stderr, /^driftgate\.yaml:5:/);
    assert.match(stderr, message);
  }
  for (const refusal of refusals) await assertRefusal(refusal);
  folder.write({ "driftgate.yaml": suite("agent.py:answer") });
  assert.equal((await folder.cli("plan")).code, 0);
  assert.throws(() => folder.read("ran"));
  await assertRefusal(["run", "agent.py:reply", /agent\.py has no function "reply"/]);
});

/** Each reads its address once and calls the model as it loads, and makes a last call after it has returned. */
const CAPTURED = {
  "agent.py": `import json, os, threading, urllib.request
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
def ask(text):
    body = json.dumps({"messages": [{"role": "user", "content": text}]}).encode()
    urllib.request.urlopen(urllib.request.Request(url, body, {"content-type": "application/json"})).read()
ask("loading")
def answer(request):
    ask(request["input"])
    threading.Timer(600 if request["input"] == "q1" else 0.05, ask, ["late " + request["input"]]).start()
    return "done"`,
  "agent.mjs": `const url = process.env.OPENAI_BASE_URL + "/chat/completions";
const ask = async (content) =>
  (await fetch(url, { method: "POST", body: JSON.stringify({ messages: [{ role: "user", content }] }) })).json();
await ask("loading");
export async function answer({ input }) {
  await ask(input);
  setTimeout(ask, input === "q1" ? 600000 : 50, "late " + input);
  return "done";
}`,
};
CAPTURED["agent.ts"] = CAPTURED["agent.mjs"];

for (const file of Object.keys(CAPTURED)) {
  Deno.test(`${file}: each model call is credited to the sample that made it`, needsPython, async () => {
    await using server = modelServer(({ body }) => completion(body.messages[0].content));
    const provider = { type: "openai", base_url: server.url, api_key_env: "TEST_KEY" };
    const target = inFile(`${file}:answer`, { capture: "openai", provider });
    const samples = await take(target, { files: CAPTURED, cases: numbered(6), concurrency: 2 });
    for (const [index, { trace, unknown, error }] of samples.entries()) {
      assert.equal(error, undefined);
      const said = trace.filter(({ type }) => type === "model").map(({ output }) => output);
      assert.deepEqual(said, index === 1 ? ["q1"] : [`q${index}`, `late q${index}`]);
      assert.equal(/still open/.test(unknown?.calls), index === 1);
    }
  });
}

const functionSuite = (target) => ({ ...suiteOf([]), targets: { agent: target } });

Deno.test("under --against, each side's workers import its own commit's modules", needsPython, async () => {
  using folder = await repository({
    "driftgate.yaml": functionSuite(inFile("agent.py:answer")),
    "agent.py": "from words import WORD\ndef answer(request): return WORD",
    "lib/words.py": 'WORD = "yes"',
  });
  folder.env.PYTHONPATH = folder.path("lib");
  folder.write({ "lib/words.py": 'WORD = "never"' });
  await assertRegression(folder);

  folder.write({ "driftgate.yaml": functionSuite(inFile("agent.py:answer", { interpreter: ["python3", "-E"] })) });
  await commit(folder);
  await assertRefused(folder, /without -I and -E/);
});

Deno.test("under --against, a JavaScript function is the commit's own", async () => {
  using folder = await repository({
    "driftgate.yaml": functionSuite(inFile("agent.js")),
    "agent.js": 'module.exports = () => require("./word.json");',
    "word.json": '"yes"',
  });
  folder.write({ "word.json": '"no"' });
  await assertRegression(folder);
});

Deno.test("replies are read whole, whatever is printed between their lines and however the bytes arrive", async () => {
  const mark = "5e0c7a1e";
  const noise = fc.oneof(fc.string({ unit: "binary" }), fc.constant("x".repeat(3 * PIECE_LENGTH)));
  const property = fc.asyncProperty(
    fc.array(fc.string({ size: "large", maxLength: 2000 }), { maxLength: 4 }),
    fc.array(noise, { minLength: 1 }),
    fc.integer({ min: 1, max: 900 }),
    async (values, noises, size) => {
      const pieces = values.flatMap((value) => [...JSON.stringify({ value }).match(/.{1,450}/g), ""]);
      const bytes = new TextEncoder().encode(
        pieces.map((piece, i) => `${noises[i % noises.length]}\n${mark}${piece}\n`).join(""),
      );
      const chunks = Array.from(
        { length: Math.ceil(bytes.length / size) },
        (_, i) => bytes.slice(i * size, (i + 1) * size),
      );
      const replies = await Array.fromAsync(repliesIn(ReadableStream.from(chunks), mark, () => {}));
      assert.deepEqual(replies.map(({ value }) => value), values);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

Deno.test("a reply that lacks its output is an error, and any other mapping is the answer", needsPython, async () => {
  const files = { "agent.py": 'def answer(request): return request["input"]' };
  const cases = asking({ error: "Rate limited" }, { ouptut: "Hi", trace: [] }, { valid: false, error: "Too short" });
  const [failed, misspelt, answer] = await take(inFile("agent.py:answer", { workers: 1 }), { files, cases });
  assert.match(failed.error, /returned the error Rate limited, and no "output"/);
  assert.match(misspelt.error, /returned ouptut, trace, and no "output"/);
  assert.deepEqual([answer.error, JSON.parse(answer.output).valid], [undefined, false]);
});

Deno.test("Python's decimals, dates and ids are text", needsPython, async () => {
  const source = `import datetime, decimal, uuid
def answer(request): return [decimal.Decimal("0.10"), datetime.date(2026, 1, 2), uuid.UUID(int=0)]`;
  const { output } = await takeOne(inFile("agent.py:answer"), { files: { "agent.py": source } });
  assert.deepEqual(JSON.parse(output), ["0.10", "2026-01-02", "00000000-0000-0000-0000-000000000000"]);
});
