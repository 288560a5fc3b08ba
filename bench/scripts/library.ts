// Uses the library as an application would, and prints how many results it got.
import type * as library from "../../mod.ts";

const [call, size, bundle] = Deno.args;

/** One of the library's entry points, from the bundle in that folder or else from the source. */
function load(name: string): Promise<typeof library> {
  return import(bundle ? `${bundle}/${name}_mod.js` : `../../${name}/mod.ts`);
}

const CALLS: Record<string, (size: number) => Promise<number>> = {
  async check(size) {
    const [{ defineSuite }, { checkSuite }] = [await load("suite"), await load("workflow")];
    const suite = await defineSuite({
      targets: { baseline: () => "Your order has left.", candidate: () => "Your order is on its way." },
      defaults: { assertions: [{ type: "contains", value: "order" }] },
      cases: Array.from({ length: size }, (_, index) => ({ input: `Where is order ${index}?` })),
    });
    const { decision } = await checkSuite(suite, { baselineTarget: "baseline", store: "library-store" });
    return decision.change.summary.candidate.passed;
  },
  async judge() {
    const [{ openStore }, { compareRuns }] = [await load("store"), await load("change")];
    const policy = await (await load("policy")).compilePolicy("version: 1");
    const store = openStore();
    const change = compareRuns(store.resolve("baseline"), store.resolve("candidate"));
    return policy.judge(change, new Date()).change.summary.cases;
  },
  async render(size) {
    const { addVersion, openRegistry, renderPrompt } = await load("prompts");
    const registry = openRegistry();
    await addVersion(registry, "greeting", "Welcome back, ${name}.");
    const texts = new Set<string>();
    while (texts.size < size) {
      texts.add((await renderPrompt(registry, "greeting@current", { name: `guest ${texts.size}` })).text);
    }
    return texts.size;
  },
};

console.log(String(await CALLS[call](Number(size))));
