import assert from "node:assert/strict";
import { join } from "node:path";
import { CLI, exec, project, ROOT, testEnv } from "../support/cli.ts";
import { ALIAS_STORES, moveOf } from "./support.ts";

const DENO_RUN = CLI.slice(0, -1);

async function startMover(...args) {
  const child = new Deno.Command(DENO_RUN[0], {
    args: [...DENO_RUN.slice(1), join(ROOT, "tests/prompts/mover.ts"), ...args],
    env: testEnv(),
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const reader = child.stdout.getReader();
  await reader.read();
  await reader.cancel();
  return child;
}

for (const [kind, open] of Object.entries(ALIAS_STORES)) {
  const test = (title, body) =>
    Deno.test(`${kind} aliases: ${title}`, async () => {
      using folder = project();
      const store = open(folder.dir);
      try {
        await body(store, folder);
      } finally {
        store[Symbol.dispose]?.();
      }
    });

  test("a move happens only from where it was expected", async (store) => {
    assert.equal(await store.move(moveOf(1, 2), 1), false);
    assert.equal(await store.get("triage", "current"), undefined);
    assert.deepEqual(await store.history("triage"), []);
    assert.equal(await store.move(moveOf(null, 1), null), true);
    assert.equal(await store.move(moveOf(null, 2), null), false);
    assert.equal(await store.move(moveOf(3, 2), 3), false);
    const second = moveOf(1, 2, { reason: 'it\'s\n"odd" ☃', at: "2020-01-01T00:00:00.000Z", forced: true });
    assert.equal(await store.move(second, 1), true);
    assert.deepEqual(await store.get("triage", "current"), second);
    assert.deepEqual(await store.history("triage"), [moveOf(null, 1), second]);
  });

  test("prompts and aliases are independent", async (store) => {
    const moves = [moveOf(null, 1), moveOf(null, 2, { alias: "constructor" }), moveOf(null, 3, { name: "other" })];
    for (const move of moves) assert.equal(await store.move(move, null), true);
    for (const move of moves) assert.deepEqual(await store.get(move.name, move.alias), move);
    assert.deepEqual((await store.history("triage")).map(({ to }) => to).sort(), [1, 2]);
  });

  test("of 20 processes that expect the same version, exactly one wins", async (store, folder) => {
    await store.move(moveOf(null, 1), null);
    const movers = await Promise.all(Array.from({ length: 20 }, (_, i) => startMover(kind, folder.dir, `${i + 2}`)));
    await Promise.all(movers.map((mover) => mover.stdin.close()));
    const codes = await Promise.all(movers.map(async (mover) => (await mover.status).code));
    assert.deepEqual(codes.toSorted(), [0, ...Array(19).fill(7)]);
    const winner = moveOf(1, codes.indexOf(0) + 2);
    assert.deepEqual(await store.get("triage", "current"), winner);
    assert.deepEqual(await store.history("triage"), [moveOf(null, 1), winner]);
  });

  test("the alias and its history agree after kill -9 during a move", async (store, folder) => {
    await store.move(moveOf(null, 1), null);
    let before = 1;
    let killedAtWork = 0;
    for (let wait = 5; killedAtWork < 5; wait += 7) {
      assert.ok(wait < 1000, "the mover is never at work when it is killed");
      const mover = await startMover(kind, folder.dir);
      await new Promise((resolve) => setTimeout(resolve, wait));
      mover.kill("SIGKILL");
      assert.equal((await mover.status).signal, "SIGKILL");
      await mover.stdin.close();
      const history = await store.history("triage");
      assert.deepEqual(history.map(({ from, to }) => [from, to]), history.map((_, i) => [i || null, i + 1]));
      assert.deepEqual(await store.get("triage", "current"), history.at(-1));
      if (history.length > before) killedAtWork++;
      before = history.length + 1;
      assert.equal(await store.move(moveOf(history.length, before), history.length), true, "no lock is left held");
    }
  });
}

Deno.test("the SQLite example runs the registry's commands", async () => {
  using folder = project({ "a.md": "Greet ${customer}.", "b.md": "Thank ${customer}." });
  const run = (...args) =>
    exec([...DENO_RUN, join(ROOT, "examples/sqlite-aliases/main.ts"), ...args], { cwd: folder.dir });
  await run("add", "greeting", "a.md");
  await run("add", "greeting", "b.md");
  assert.equal((await run("promote", "greeting", "--to", "2", "--by", "ops")).code, 1);
  assert.equal((await run("promote", "greeting", "--to", "2", "--by", "ops", "--force", "--reason", "trial")).code, 0);
  assert.equal((await run("show", "greeting", "--json")).json.version, 2);
  assert.throws(() => Deno.statSync(folder.path("prompt-registry/greeting/aliases")), Deno.errors.NotFound);
});
