import assert from "node:assert/strict";
import { join } from "node:path";
import { asking, promptfoo, serveModel } from "../support/model.ts";
import { type Contender, type Contenders, driftgate, times, type Workload, write } from "../support/workload.ts";

const SAMPLES = Number(Deno.env.get("SAMPLES") ?? 200);
const CONCURRENCY = 8;

/** Each process imports the framework anew, so all of them would take minutes. This many are timed, and scaled. */
const PROCESSES = Math.min(SAMPLES, Number(Deno.env.get("PROCESSES") ?? 2 * CONCURRENCY));
const FEW = `${PROCESSES} processes`;

/** The folder in which `.ci/run` installs the frameworks. */
const FRAMEWORKS = Deno.env.get("DRIFTGATE_TEST_FRAMEWORKS");

/** One agent with three ways in: driftgate's function, promptfoo's provider, and a command. */
const AGENT = `import json
import os
import sys

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI


def find_order(order: str) -> dict:
    """Looks an order up."""
    return {"order": order, "total": 40}


model = ChatOpenAI(model="bench", base_url=os.environ["MODEL_URL"], api_key="none")
agent = create_agent(model, [find_order], system_prompt="You answer for a shop.")


def ask(question):
    return agent.invoke({"messages": [{"role": "user", "content": question}]})["messages"][-1].content


def answer(request):
    return {"output": ask(request["case"]["input"])}


def call_api(prompt, options, context):
    return {"output": ask(prompt)}


if __name__ == "__main__":
    print(json.dumps(answer(json.load(sys.stdin))))
`;

export default {
  title: `run, ${SAMPLES} samples of a LangGraph agent, on a model that answers at once`,
  rounds: 1,
  warmUp: false,
  prepare(dir, stack): Contenders {
    if (!FRAMEWORKS) return { workers: { skipped: "set DRIFTGATE_TEST_FRAMEWORKS, as .ci/run does" } };
    const python = join(FRAMEWORKS, "bin/python");
    const model = serveModel(stack, 0);
    const env = { MODEL_URL: model.url, LANGSMITH_TRACING: "false", LANGCHAIN_TRACING_V2: "false" };
    const questions = times(SAMPLES, (index) => `Where is order A-${100_000 + index}?`);
    write(dir, "agent.py", AGENT);
    write(dir, "promptfooconfig.yaml", {
      prompts: ["{{question}}"],
      providers: [{ id: "file://agent.py", config: { pythonExecutable: python } }],
      tests: questions.map((question) => ({ vars: { question }, assert: [{ type: "icontains", value: "order" }] })),
    });
    function running(name: string, samples: number, agent: object): Contender {
      const assertions = [{ type: "contains", value: "order" }];
      const cases = questions.slice(0, samples).map((input) => ({ input, assertions }));
      write(dir, `${name}.yaml`, { concurrency: CONCURRENCY, targets: { agent }, cases });
      const verify = (stdout: string) => assert.equal(JSON.parse(stdout).runs[0].passed, samples);
      return asking(model, samples, { command: driftgate(`run -c ${name}.yaml --json`), env, verify });
    }
    return {
      workers: running("workers", SAMPLES, { kind: "function", file: "agent.py:answer", interpreter: python }),
      [FEW]: running("processes", PROCESSES, { kind: "agent", command: [python, "agent.py"], timeout_ms: 600_000 }),
      promptfoo: promptfoo(dir, model, SAMPLES, ` -j ${CONCURRENCY}`, env),
    };
  },
  goals: ({ workers, [FEW]: processes, promptfoo }) => [
    {
      what: "times as fast as a process for each",
      value: processes?.ms * SAMPLES / PROCESSES / workers?.ms,
      least: 10,
    },
    { what: "times as fast as promptfoo", value: promptfoo?.ms / workers?.ms, least: 2 },
  ],
} satisfies Workload;
