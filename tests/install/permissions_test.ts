// The tables in docs/install.md: each command works with the permissions given there, and with no fewer.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { menu } from "../../commands/menu.ts";
import { CLI, exec, project, ROOT } from "../support/cli.ts";

const ARGUMENTS = {
  "init": "new",
  "mcp": "-c graded.yaml",
  "calibrate": "marks.csv -c graded.yaml",
  "schema": "suite",
  "accept": "--reason test --store blocked",
  "merge": "shard.jsonl",
  "diff": "baseline:production latest",
  "gate": "decision.json",
  "report": "baseline:production latest -o review.html",
  "preferences": "saved.json --key blind.key.json",
  "promote": "latest",
  "export": "latest -o baseline.jsonl",
  "show": "latest",
  "trace": "reply.json",
  "cases add": "--from latest --case late-refund --forbid-text refund --id new",
  "policy suggest": "-o drafted.policy.yaml --store traced",
  "policy eval": "1+1",
  "prompt add": "other second.md",
  "prompt show": "greeting",
  "prompt render": "greeting@1",
  "prompt export": "-o prompts.json",
  "prompt diff": "greeting 1 2",
  "prompt promote": "greeting --to 2 --by test --force --reason test",
  "prompt rollback": "moved --to 1 --by test --force --reason test",
};

const page = Deno.readTextFileSync(join(ROOT, "docs/install.md"));
const rows = page.split("## Permissions")[1].split("\n").filter((line) => line.startsWith("| "))
  .map((line) =>
    line.split("|").slice(1, 3).map((cell) => Array.from(cell.matchAll(/`([^`]+)`/g), ([, word]) => word))
  );

async function namesIn(commands) {
  const names = [];
  for (const [name, { load }] of Object.entries(commands)) {
    const { menu } = await load();
    names.push(...menu ? Object.keys(menu).map((inner) => `${name} ${inner}`) : [name]);
  }
  return names;
}

async function assertLeast(folder, permissions, line) {
  async function attempt(flags) {
    using copy = project();
    cpSync(folder.dir, copy.dir, { recursive: true });
    const start = CLI.flatMap((word) => word === "-A" ? ["--no-prompt", ...flags] : word);
    return await exec([...start, ...line.split(" ")], { cwd: copy.dir });
  }
  const fewer = permissions.map((left) => permissions.filter((flag) => flag !== left));
  const [enough, ...lacking] = await Promise.all([permissions, ...fewer].map(attempt));
  assert.equal(enough.code, 0, `${line}: ${enough.stderr}`);
  lacking.forEach(({ code }, i) => assert.equal(code, 2, `${line} without ${permissions[i]}`));
}

Deno.test("each command needs exactly the permissions that the manual gives it", async () => {
  using folder = project({ "reply.json": { output: "Hello", trace: [] }, "first.md": "One", "second.md": "Two" });
  await folder.cli("init");
  folder.write({ "prompts/candidate.md": folder.read("prompts/baseline.md") });
  for (
    const line of [
      "run --shard 1/1",
      "export latest -o shard.jsonl",
      "run -t baseline",
      "promote latest",
      "check -o decision.json",
      ...["greeting", "moved"].flatMap((name) => [`prompt add ${name} first.md`, `prompt add ${name} second.md`]),
      "prompt promote moved --to 2 --by test --force --reason test",
    ]
  ) assert.equal((await folder.cli(...line.split(" "))).code, 0, line);
  await folder.cli(..."report baseline:production latest --blind -o blind.html".split(" "));
  folder.write({ "saved.json": { review: JSON.parse(folder.read("blind.key.json")).review, preferences: [] } });
  folder.write({ "never.yaml": { rules: [{ id: "never", require: "summary.cases == 0" }] } });
  await folder.cli(..."check --baseline-target baseline --policy never.yaml --store blocked".split(" "));
  folder.write({
    "marks.csv": "output,human\nSorry.,pass\nGo away.,fail\n",
    "graded.yaml": {
      grader: { type: "mock", responses: [{ output: '{"pass": true, "score": 1, "reason": "Fine"}' }] },
      targets: { agent: { kind: "agent", command: ["true"], mcp: true, tools: [{ name: "find" }] } },
      defaults: { stubs: { find: [{ result: "Found" }] } },
      cases: [{ input: "Hi", assertions: [{ type: "llm_rubric", value: "Is polite" }] }],
    },
    "call.json": { output: "Hello", trace: [{ type: "tool", name: "find" }] },
    "traced.yaml": { targets: { agent: { kind: "agent", command: ["cat", "call.json"] } }, cases: [{ input: "Hi" }] },
  });
  await folder.cli(..."run -c traced.yaml --repeat 10 --store traced".split(" "));

  const names = await namesIn(menu);
  const listed = rows.flatMap(([permissions, commands]) =>
    commands.filter((name) => names.includes(name)).map((name) => ({ name, permissions }))
  );
  assert.deepEqual(listed.map(({ name }) => name).sort(), names.sort());
  // A worker runs until it is stopped, and needs a server.
  for (const { name, permissions } of listed.filter(({ name }) => name !== "worker")) {
    await assertLeast(folder, permissions, `${name} ${ARGUMENTS[name] ?? ""}`.trim());
  }
});

Deno.test("an agent, a provider and a git ref each need what the manual adds for them", async () => {
  const reply = { choices: [{ message: { content: "Hello" }, finish_reason: "stop" }] };
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => Response.json(reply));
  const host = `127.0.0.1:${server.addr.port}`;
  const provider = { type: "openai-compatible", model: "local", base_url: `http://${host}/v1` };
  using folder = project({
    "prompt.md": "Greet.",
    "driftgate.yaml": {
      project: "greeter",
      targets: {
        agent: { kind: "agent", command: ["echo", '{"output":"Hello"}'] },
        remote: { kind: "prompt", file: "prompt.md", provider },
        mock: { kind: "prompt", file: "prompt.md", provider: { type: "mock" } },
      },
      cases: [{ id: "hello", input: "Hello", assertions: [{ type: "contains", value: "Hello" }] }],
    },
  });
  await folder.git("init", "-b", "main");
  await folder.git("add", ".");
  await folder.git("commit", "-m", "Base");
  const [usual] = rows.find(([, commands]) => commands.includes("check"));
  await assertLeast(folder, [...usual, "--allow-run=echo"], "run -t agent");
  await assertLeast(folder, [...usual, `--allow-net=${host}`], "run -t remote");
  await assertLeast(folder, [...usual, "--allow-run=git"], "check -t mock --against main --policy-ref main");
});
