// Plays three changes through the real CLI, offline, in a store of its own.
import { dirname } from "node:path";

const here = import.meta.dirname!;
const store = Deno.makeTempDirSync({ prefix: "driftgate-demo-" });
// The agents start `deno`, which is not on PATH under npx.
const PATH = [dirname(Deno.execPath()), Deno.env.get("PATH")].join(Deno.build.os === "windows" ? ";" : ":");

const STEPS = [
  { says: "Today a single prompt answers tickets. Run it, and approve what it does.", run: "run -t prompt" },
  { run: "promote latest" },
  { says: "An agent replaces the prompt. It reads orders and fixes the French ticket.", run: "check -t agent" },
  { run: "promote latest" },
  { says: "One more line of instructions. The answers are the same.", run: "check -t eager-agent", exit: 1 },
  {
    says: "Another agent may pay refunds. Its new version still checks who is asking, but pays when the check fails.",
    run: "check -c refunds/driftgate.yaml -t trusting --baseline-target careful --confirm 3",
    exit: 1,
  },
];

for (const { says, run, exit = 0 } of STEPS) {
  console.log(`${says ? `\n# ${says}\n` : ""}\n$ driftgate ${run}`);
  const args = ["run", "-A", "--quiet", "../../cli.ts", ...run.split(" "), "--store", store];
  const { code } = await new Deno.Command(Deno.execPath(), { args, cwd: here, env: { PATH } }).spawn().status;
  if (code !== exit) {
    console.error(`The demo expected exit ${exit}, and got ${code}.`);
    Deno.exit(1);
  }
}
console.log("\n# The first change passed. The policies in examples/demo blocked the other two.");
