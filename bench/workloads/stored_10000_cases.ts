import { traceProject } from "../support/traces.ts";
import { arrange, driftgate, overFloor, parsing, prints, type Workload } from "../support/workload.ts";

export default {
  title: "the other commands, on runs of 10,000 traces",
  rounds: 3,
  async prepare(dir) {
    await traceProject(dir, 10_000);
    await arrange(dir, "run --shard 1/2", "export latest -o 1.jsonl", "run --shard 2/2", "export latest -o 2.jsonl");
    await arrange(dir, "run", "export latest -o run.jsonl");
    const command = (args: string, pattern: RegExp, code = 0) => ({
      command: driftgate(args),
      code,
      verify: prints(pattern),
    });
    return {
      plan: command("plan", /10,?000/),
      run: command("run --store other", /9,?900/),
      show: command("show run.jsonl", /9,?900/),
      diff: command("diff baseline candidate", /100 regress/, 1),
      report: command("report baseline candidate -o review.html", /review\.html/),
      matrix: command("matrix baseline candidate", /locale=fr/),
      export: command("export candidate -o copy.jsonl", /copy\.jsonl/),
      promote: command("promote candidate --baseline staging", /staging/),
      merge: command("merge 1.jsonl 2.jsonl --store other", /10,?000|9,?900/),
      floor: parsing("run.jsonl", Deno.readTextFileSync(`${dir}/run.jsonl`).split("\n").length - 1),
    };
  },
  goals: overFloor,
} satisfies Workload;
