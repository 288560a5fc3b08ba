import { NO_BROWSER } from "../../tests/report/browser.ts";
import { traceProject } from "../support/traces.ts";
import { arrange, script, type Workload, write } from "../support/workload.ts";

/** Each page's times inside the browser, which leave out starting it. The first is of a round that only warms up. */
const usableAfter: Record<string, number[]> = {};

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;

export default {
  title: "the review of 10,000 traces in Chromium: load it, search for a case and open that",
  rounds: 5,
  async prepare(dir) {
    if (NO_BROWSER) return { chromium: { skipped: "it needs Chromium on PATH" } };
    await traceProject(dir, 10_000);
    write(dir, "strict.json", { rules: [{ id: "no-refunds", each: "calls", require: 'call.tool != "issue_refund"' }] });
    await arrange(
      dir,
      "run",
      "report baseline candidate -o few.html",
      "report baseline candidate --policy strict.json -o all.html",
    );
    const opening = (name: string, file: string) => {
      usableAfter[name] = [];
      const verify = (stdout: string) => usableAfter[name].push(Number(stdout));
      return { [name]: { command: script("open_page.ts", file, "case-100"), verify } };
    };
    return { ...opening("100 cases blocked", "few.html"), ...opening("every case blocked", "all.html") };
  },
  goals: () =>
    Object.entries(usableAfter).map(([name, times]) => (
      { what: `${name}, ms until a case is open`, value: median(times.slice(1)), most: 2000 }
    )),
} satisfies Workload;
