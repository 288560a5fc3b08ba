import { NO_VALKEY, printed, startValkey } from "../../tests/support/valkey.ts";
import { asking, serveModel, writePromptSuites } from "../support/model.ts";
import { driftgate, prints, times, type Workload } from "../support/workload.ts";

const [CASES, DELAY_MS] = [640, 250];

export default {
  title: "run --queue, 640 prompts at 250 ms each, on one worker and on four",
  rounds: 1,
  async prepare(dir, stack) {
    const model = serveModel(stack, DELAY_MS);
    writePromptSuites(dir, model, CASES);
    const servedBy = async (workers: number) => {
      if (NO_VALKEY) return { skipped: "valkey-server is not on PATH" };
      const { url } = stack.use(await startValkey());
      const [program, ...args] = driftgate(`worker --queue ${url}`);
      await Promise.all(times(workers, () => {
        const worker = new Deno.Command(program, { args, cwd: dir, stdout: "null", stderr: "piped" }).spawn();
        return printed(stack.use(worker).stderr, "Serving");
      }));
      return asking(model, CASES, { command: driftgate(`run --queue ${url} --json`), verify: prints(/"passed":640/) });
    };
    return { one: await servedBy(1), four: await servedBy(4) };
  },
  goals: ({ one, four }) => [{ what: "speed of four over one", value: one.ms / four.ms, least: 3.5 }],
} satisfies Workload;
