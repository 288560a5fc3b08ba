// A process that moves an alias: `KIND DIR TO` once, when its input closes; `KIND DIR` until it is killed.
import { ALIAS_STORES, moveOf } from "./support.ts";

const [kind, dir, to] = Deno.args;
const store = ALIAS_STORES[kind](dir);
console.log("ready");
if (to) {
  await Deno.stdin.read(new Uint8Array(1));
  Deno.exit(await store.move(moveOf(1, Number(to)), 1) ? 0 : 7);
}
while (true) {
  const { to } = await store.get("triage", "current");
  await store.move(moveOf(to, to + 1, { reason: "long ".repeat(2000) }), to);
}
