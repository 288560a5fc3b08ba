// Times driftgate against its floors and peers. docs/performance.md has the method and the last results.
//
//   deno task bench [NAME…] [--rounds N] [--keep DIR] [--source | --node]
//
// It builds the packages and times the bundle as the wheel runs it. With --source, it times cli.ts, and
// with --node, the npm package.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { table } from "../base/model/text.ts";
import { bundleFolder, useBundle, useNode } from "./support/bundle.ts";
import { rerunIsolated } from "./support/isolation.ts";
import { measure, type Timing } from "./support/measure.ts";
import type { Goal, Workload } from "./support/workload.ts";

const { values: flags, positionals: filters } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    rounds: { type: "string" },
    keep: { type: "string" },
    source: { type: "boolean" },
    node: { type: "boolean" },
  },
});

const all = Array.from(Deno.readDirSync(join(import.meta.dirname!, "workloads")), ({ name }) => name.slice(0, -3));
const names = all.filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter))).sort();
if (names.length === 0) throw new Error(`Cannot find a workload by "${filters}": there are ${all.sort().join(", ")}`);

// The build may need the network, so it comes before the isolation.
if (!flags.source && !bundleFolder()) {
  const built = Deno.makeTempDirSync({ prefix: "driftgate-bench-" });
  addEventListener("unload", () => Deno.removeSync(built, { recursive: true }));
  useBundle(built);
}
if (flags.node) useNode();
await rerunIsolated();

for (const name of names) {
  const workload: Workload = (await import(`./workloads/${name}.ts`)).default;
  console.log(`\n${name}: ${workload.title}`);
  await using stack = new AsyncDisposableStack();
  if (flags.keep) Deno.mkdirSync(flags.keep, { recursive: true });
  const dir = Deno.realPathSync(Deno.makeTempDirSync({ dir: flags.keep, prefix: `${name}-` }));
  if (!flags.keep) stack.defer(() => Deno.removeSync(dir, { recursive: true }));

  const contenders = await workload.prepare(dir, stack);
  const timings = await measure(contenders, dir, Number(flags.rounds ?? workload.rounds ?? 7), workload.warmUp);
  const rows = Object.entries(contenders).map(([name, contender]) =>
    "skipped" in contender ? ["", name, "skipped", contender.skipped] : ["", name, ...cellsOf(timings[name])]
  );
  console.log(table([["", "", "median", "fastest", "memory"], ...rows]));
  for (const goal of workload.goals?.(timings) ?? []) console.log(`  ${describe(goal)}`);
}

function cellsOf({ ms, fastest, mb }: Timing): string[] {
  return [`${ms.toFixed(0)} ms`, `${fastest.toFixed(0)} ms`, Number.isNaN(mb) ? "unknown" : `${mb.toFixed(0)} MB`];
}

function describe({ what, value, most = Infinity, least = 0 }: Goal): string {
  if (Number.isNaN(value)) return `${what}: not measured`;
  const bound = most < Infinity ? `at most ${most}` : least > 0 && `at least ${least}`;
  const outcome = bound ? ` (goal: ${bound}, ${value <= most && value >= least ? "met" : "MISSED"})` : "";
  return `${what}: ${Number(value.toPrecision(3))}${outcome}`;
}
