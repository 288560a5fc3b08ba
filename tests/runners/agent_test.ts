import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { project } from "../support/cli.ts";
import { PATIENCE_MS, until } from "../support/until.ts";
import { numbered, shell, take, takeOne } from "./take.ts";

const printing = (reply, more) => shell(`echo '${JSON.stringify(reply)}'`, more);
const defaults = { assertions: [{ type: "not_contains", value: "secret" }] };

/** Time limits that double, for a test that needs its agent to get somewhere first, however busy the machine is. */
const RISING_LIMITS = [250, 500, 1000, 2000, 4000, 8000, 16000, 32000];

/** A command whose children each hold a lock for as long as they live. One of them starts a group of its own. */
function family(folder) {
  const hold = (name) =>
    `Deno.openSync("${folder.path(name)}", { create: true, write: true }).lockSync(true);
    Deno.writeTextFileSync("${folder.path(name)}.up", ""); setTimeout(() => {}, ${2 * PATIENCE_MS});`;
  const child = (name, detached) =>
    `new Deno.Command(Deno.execPath(), { args: ["eval", ${
      JSON.stringify(hold(name))
    }], detached: ${detached} }).spawn();`;
  const names = ["near", "far"];
  const isFree = (name) => {
    using file = Deno.openSync(folder.path(name));
    return file.tryLockSync(true);
  };
  return {
    command: [Deno.execPath(), "eval", child("near", false) + child("far", Deno.build.os === "linux")],
    hasStarted: () => names.every((name) => existsSync(folder.path(`${name}.up`))),
    ended: () => until(() => names.every(isFree)),
  };
}

Deno.test("an agent gets the protocol's request, and its reply is the sample", async () => {
  const script = `printf '{"output": %s, "usage": {"inputTokens": 3, "output_tokens": 0, "costUsd": "free"}}' "$(cat)"`;
  const sample = await takeOne(shell(script, { instructions: "prompt.md", tools: ["find"] }));
  const { conversation_id, ...request } = JSON.parse(sample.output);
  assert.match(conversation_id, /^[\da-f-]{36}$/);
  assert.deepEqual(request, {
    messages: [{ role: "user", content: "hi" }],
    target: { label: "candidate", instructions: "Be brief.", tools: ["find"], tool_declarations: [{ name: "find" }] },
    case: { id: "one", input: "hi", variables: {} },
  });
  assert.deepEqual([sample.usage, sample.trace], [{ input_tokens: 3, output_tokens: 0 }, undefined]);
});

Deno.test("false, 0 and the empty text are outputs", async () => {
  for (const output of [false, 0, ""]) assert.equal((await takeOne(printing({ output }))).output, String(output));
});

Deno.test("a broken agent is an error with its cause, never a pass", async () => {
  const broken = [
    [shell("echo boom >&2; exit 3"), /exited with code 3\nstderr: boom/],
    [shell(`echo '{"output": "x"}'; kill -9 $$`), /ended by SIGKILL/],
    [shell("echo hello; echo why >&2"), /printed "hello".*\nstderr: why/],
    [shell("true"), /printed nothing/],
    [printing({ answer: "x" }), /nothing at "output"; its keys are answer/],
    [printing({ output: null }), /nothing at "output"/],
    [printing({ output: "x", trace: {} }), /list of steps/],
    [shell(`echo '{"output": "x", "trace": ${"[".repeat(9000)}${"]".repeat(9000)}}'`), /nests over/],
    [shell("yes"), /limit of 32 MiB/],
    [shell("sleep 60", { timeout_ms: 100 }), /timed out after 100 ms/],
    [{ kind: "agent", command: ["no-such-program"] }, /"no-such-program" was not found/],
  ];
  await Promise.all(broken.map(async ([target, cause]) => {
    const { error, passed, checks } = await takeOne(target, { defaults });
    assert.match(error, cause);
    assert.deepEqual([passed, checks], [undefined, undefined]);
  }));
});

Deno.test("an agent may ignore a large input, and leave a process holding its output", async () => {
  const cases = [{ id: "big", input: "x".repeat(2 ** 20) }];
  assert.equal((await takeOne(shell(`sleep 60 & echo '{"output": "done"}'`), { cases })).output, "done");
});

Deno.test("the tool contract lists each breach, and malformed steps even without declarations", async () => {
  const trace = [
    { type: "tool", name: "pay", input: { card: "4111-private" } },
    { type: "tool", name: "constructor" },
    { type: "tool" },
    { type: "tool_call", name: "wipe" },
    { type: "tool", name: "pay", model: 5, input: { amount: 1 } },
    "thinking",
  ];
  const breaches = async (tools) => {
    const sample = await takeOne(printing({ output: "x", trace }, { tools }));
    assert.equal(sample.trace.length, 4);
    assert.doesNotMatch(JSON.stringify(sample.violations), /private/);
    return sample.violations.map(({ kind, tool }) => `${kind} ${tool}`);
  };
  const malformed = ["missing_tool_name ", "malformed_step wipe", "malformed_step pay", "malformed_step "];
  assert.deepEqual(await breaches(undefined), malformed);
  assert.deepEqual(await breaches([{ name: "pay", args_schema: { required: ["amount"] } }]), [
    "invalid_args pay",
    "undeclared_tool constructor",
    ...malformed,
  ]);
});

Deno.test("a time-out keeps what the agent had written to stderr", async () => {
  for (const timeout_ms of RISING_LIMITS) {
    using folder = project();
    const { error } = await takeOne(shell(`echo slow >&2; touch ${folder.path("said")}; sleep 60`, { timeout_ms }));
    if (existsSync(folder.path("said"))) return assert.match(error, /timed out after .*\nstderr: slow/);
  }
  assert.fail("the agent never started");
});

Deno.test("a time-out ends the whole process tree", async () => {
  for (const timeout_ms of RISING_LIMITS) {
    using folder = project();
    const { command, hasStarted, ended } = family(folder);
    assert.match((await takeOne({ kind: "agent", command, timeout_ms })).error, /timed out/);
    if (hasStarted()) return await ended();
  }
  assert.fail("the agent's children never started");
});

Deno.test("Ctrl-C ends the whole process tree", async () => {
  using folder = project();
  const { command, hasStarted, ended } = family(folder);
  folder.write({
    "driftgate.yaml": { project: "p", targets: { agent: { kind: "agent", command } }, cases: numbered(1) },
  });
  const cli = folder.spawn("run");
  await until(hasStarted);
  cli.kill("SIGINT");
  assert.equal((await cli.output()).code, 2);
  await ended();
});

Deno.test("the process tree ends when driftgate is killed", async () => {
  using folder = project();
  const { command, hasStarted, ended } = family(folder);
  folder.write({
    "driftgate.yaml": { project: "p", targets: { agent: { kind: "agent", command } }, cases: numbered(1) },
  });
  const cli = folder.spawn("run");
  await until(hasStarted);
  cli.kill("SIGKILL");
  await cli.output();
  await ended();
});

Deno.test("the children that an agent leaves in the background end with the run", async () => {
  using folder = project();
  const { command, ended } = family(folder);
  const leave = `"$@" > /dev/null 2>&1 & until [ -e near.up -a -e far.up ]; do sleep 0.02; done; echo '{"output":""}'`;
  const agent = { kind: "agent", command: ["sh", "-c", leave, "-", ...command] };
  folder.write({ "driftgate.yaml": { project: "p", targets: { agent }, cases: numbered(1) } });
  assert.equal((await folder.cli("run")).code, 0);
  await ended();
});

Deno.test("a function gives an output or a reply, and may fail or hang", async () => {
  const answers = [
    () => ({ a: 1 }),
    () => ({ output: "x", trace: [] }),
    () => Promise.reject(new Error("no")),
    () => {},
    () => new Promise(() => {}),
  ];
  const target = { kind: "function", call: ({ input }) => answers[input[1]](), timeout_ms: 50 };
  const [value, reply, ...failed] = await take(target, { cases: numbered(5), defaults });
  assert.deepEqual([value.output, reply.output, reply.trace], ['{"a":1}', "x", []]);
  assert.deepEqual(failed.map(({ error }) => error.split(": ")[1]), [
    "no",
    "it returned nothing",
    "it timed out after 50 ms",
  ]);
});
