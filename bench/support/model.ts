import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { approveBaseline, check, floor } from "./checks.ts";
import type { Strain } from "./strained_model.ts";
import { type Contender, type Contenders, peer, times, write } from "./workload.ts";

export interface Model {
  url: string;
  /** Throws unless it answered this many requests since it was last asked. */
  answered(requests: number): void;
  /** Of all its requests so far. */
  refusedShare(): number;
}

/** A chat endpoint on loopback, which repeats the question after a delay, or as its strain allows. */
export function serveModel(stack: AsyncDisposableStack, delay: number | Strain): Model {
  let [served, asked, refused] = [0, 0, 0];
  const server = stack.use(Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { model, messages } = await request.json();
    asked++;
    const wait = typeof delay === "number" ? await (delay > 0 ? sleep(delay) : undefined) : await delay();
    if (wait !== undefined) {
      refused++;
      return Response.json({ error: { message: "Slow down" } }, {
        status: 429,
        headers: { "retry-after-ms": `${wait}` },
      });
    }
    served++;
    const message = { role: "assistant", content: `You asked: ${messages.at(-1).content}` };
    const usage = { prompt_tokens: 20, completion_tokens: 12, total_tokens: 32 };
    return Response.json({ model, choices: [{ index: 0, message, finish_reason: "stop" }], usage });
  }));
  return {
    url: `http://127.0.0.1:${server.addr.port}/v1`,
    refusedShare: () => refused / asked,
    answered(requests) {
      assert.equal(served, requests);
      served = 0;
    },
  };
}

/** The same prompt, questions and assertion as a driftgate suite and as a promptfoo config. */
export function writePromptSuites(dir: string, { url }: Model, cases: number): void {
  const question = (index: number): string => `Where is order A-${100_000 + index}?`;
  const list = (entry: (index: number) => string): string => times(cases, entry).join("");
  write(dir, "prompt.md", "Answer briefly: {{question}}");
  write(
    dir,
    "driftgate.yaml",
    `project: bench
provider: { type: openai-compatible, model: bench, base_url: "${url}" }
targets:
  baseline: { kind: prompt, file: prompt.md }
  candidate: { kind: prompt, file: prompt.md }
cases:
` + list((index) =>
        `  - id: case-${index}
    variables: { question: "${question(index)}" }
    assertions: [{ type: contains, value: order }]
`
      ),
  );
  write(
    dir,
    "promptfooconfig.yaml",
    `prompts: [file://prompt.md]
providers: [{ id: "openai:chat:bench", config: { apiBaseUrl: "${url}", apiKey: none } }]
tests:
` + list((index) =>
        `  - vars: { question: "${question(index)}" }
    assert: [{ type: icontains, value: order }]
`
      ),
  );
}

/** `check`, its floor and promptfoo, each putting the same questions to the model. */
export async function promptContenders(dir: string, model: Model, cases: number, peerFlags = ""): Promise<Contenders> {
  writePromptSuites(dir, model, cases);
  await approveBaseline(dir);
  model.answered(cases);
  return {
    driftgate: asking(model, cases, check(dir, cases, 0)),
    floor: asking(model, cases, floor(dir, cases)),
    promptfoo: promptfoo(dir, model, cases, peerFlags),
  };
}

export function promptfoo(
  dir: string,
  model: Model,
  cases: number,
  flags: string,
  env: Record<string, string> = {},
): Contenders[string] {
  return peer("promptfoo", `eval --no-cache --no-share --no-table --no-progress-bar${flags}`, {
    env: {
      ...env,
      PROMPTFOO_DISABLE_TELEMETRY: "1",
      PROMPTFOO_DISABLE_UPDATE: "1",
      PROMPTFOO_DISABLE_SHARING: "1",
      PROMPTFOO_DISABLE_REMOTE_GENERATION: "true",
      PROMPTFOO_CONFIG_DIR: join(dir, ".promptfoo"),
    },
    verify(stdout) {
      assert.match(stdout.replaceAll(",", ""), new RegExp(`\\b${cases}\\S* .*passed`));
      model.answered(cases);
    },
  });
}

/** A contender that must also have made this many requests. */
export function asking(model: Model, requests: number, contender: Contender): Contender {
  return {
    ...contender,
    verify(stdout, stderr) {
      model.answered(requests);
      return contender.verify(stdout, stderr);
    },
  };
}
