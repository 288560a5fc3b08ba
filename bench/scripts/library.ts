// Uses the library as an application would, and prints how many results it got.
const CALLS: Record<string, (size: number) => Promise<number>> = {
  async check(size) {
    const [{ defineSuite }, { checkSuite }] = [
      await import("../../suite/mod.ts"),
      await import("../../workflow/mod.ts"),
    ];
    const suite = await defineSuite({
      targets: { baseline: () => "Your order has left.", candidate: () => "Your order is on its way." },
      defaults: { assertions: [{ type: "contains", value: "order" }] },
      cases: Array.from({ length: size }, (_, index) => ({ input: `Where is order ${index}?` })),
    });
    const { decision } = await checkSuite(suite, { baselineTarget: "baseline", store: "library-store" });
    return decision.change.summary.candidate.passed;
  },
  async judge() {
    const [{ openStore }, { compareRuns }] = [await import("../../store/mod.ts"), await import("../../change/mod.ts")];
    const policy = await (await import("../../policy/mod.ts")).compilePolicy("version: 1");
    const store = openStore();
    const change = compareRuns(store.resolve("baseline"), store.resolve("candidate"));
    return policy.judge(change, new Date()).change.summary.cases;
  },
  async render(size) {
    const { addVersion, openRegistry, renderPrompt } = await import("../../prompts/mod.ts");
    const registry = openRegistry();
    await addVersion(registry, "greeting", "Welcome back, ${name}.");
    const texts = new Set<string>();
    while (texts.size < size) {
      texts.add((await renderPrompt(registry, "greeting@current", { name: `guest ${texts.size}` })).text);
    }
    return texts.size;
  },
};

console.log(String(await CALLS[Deno.args[0]](Number(Deno.args[1]))));
