import { bundleFolder } from "../support/bundle.ts";
import { traceProject } from "../support/traces.ts";
import { arrange, prints, script, type Workload } from "../support/workload.ts";

export default {
  title: "scripts that import the library, on 10 and on 10,000 cases",
  rounds: 5,
  async prepare(dir) {
    await arrange(await traceProject(dir, 10_000), "run");
    const call = (name: string, size: number) => ({
      command: script("library.ts", name, String(size), bundleFolder() ?? ""),
      verify: prints(new RegExp(`^${size}$`, "m")),
    });
    return {
      "defineSuite and checkSuite, 10": call("check", 10),
      "defineSuite and checkSuite, 10,000": call("check", 10_000),
      "compareRuns and judge, 10,000": call("judge", 10_000),
      "renderPrompt, 10,000 times": call("render", 10_000),
    };
  },
} satisfies Workload;
