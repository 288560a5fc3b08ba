// Only the I/O of a check: parse the suite, get each answer eight at a time, and write and read back one JSONL file.
import { load } from "js-yaml";

interface Case {
  id: string;
  variables: { question: string };
}

const { provider, targets: { candidate }, cases } = load(Deno.readTextFileSync("driftgate.yaml")) as {
  provider: { model: string; base_url: string };
  targets: { candidate: { kind: string; file: string; command: string[] } };
  cases: Case[];
};

const ANSWERS: Record<string, (testCase: Case) => unknown> = {
  trace: ({ id }) => JSON.parse(Deno.readTextFileSync(candidate.file.replace("{{case.id}}", id))),
  async prompt({ variables }) {
    const body = JSON.stringify({ model: provider.model, messages: [{ role: "user", content: variables.question }] });
    return (await fetch(`${provider.base_url}/chat/completions`, { method: "POST", body })).json();
  },
  async agent() {
    const [program, ...args] = candidate.command;
    return JSON.parse(new TextDecoder().decode((await new Deno.Command(program, { args }).output()).stdout));
  },
};

const lines: string[] = [];
const queue = cases.values();
await Promise.all(Array.from({ length: 8 }, async () => {
  for (const testCase of queue) lines.push(JSON.stringify(await ANSWERS[candidate.kind](testCase)));
}));
Deno.writeTextFileSync("floor.jsonl", lines.join("\n"));
console.log(String(Deno.readTextFileSync("floor.jsonl").split("\n").map((line) => JSON.parse(line)).length));
