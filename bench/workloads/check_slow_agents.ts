import { approveBaseline, check, floor, waitingMs } from "../support/checks.ts";
import { times, type Workload, write } from "../support/workload.ts";

const [CASES, DELAY_MS] = [100, 100];

export default {
  title: "check, 100 command agents at 100 ms each",
  rounds: 5,
  async prepare(dir) {
    const agent = { kind: "agent", command: ["sh", "agent.sh"] };
    write(dir, "agent.sh", `sleep ${DELAY_MS / 1000}\necho '{"output": "Done"}'\n`);
    write(dir, "driftgate.yaml", {
      targets: { baseline: agent, candidate: agent },
      cases: times(CASES, (index) => ({ input: `Task ${index}`, assertions: [{ type: "contains", value: "done" }] })),
    });
    await approveBaseline(dir);
    return { driftgate: check(dir, CASES, 0), floor: floor(dir, CASES) };
  },
  goals: ({ driftgate }) => [{ what: "times the wait", value: driftgate.ms / waitingMs(CASES, DELAY_MS), most: 1.25 }],
} satisfies Workload;
