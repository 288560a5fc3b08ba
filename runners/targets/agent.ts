import { messageOf } from "../../base/errors.ts";
import { isObject, tryJson } from "../../base/json.ts";
import { clip } from "../../base/text.ts";
import type { AgentTarget, Case, Suite } from "../../suite/types.ts";
import { environmentOf } from "../environment.ts";
import { readReply } from "../read_reply.ts";
import { type Printed, runCommand } from "../run_command.ts";
import { requireVariables } from "../select_cases.ts";
import type { PrepareOptions, RawReply, Runner } from "../types.ts";
import { awaitTurn } from "../waiting.ts";

/** Runs the command once for each sample. */
export async function openAgentTarget(target: AgentTarget, suite: Suite, options: PrepareOptions): Promise<Runner> {
  const { label, instructions, tools = [], timeout_ms } = target;
  const about = { label, instructions, tools: tools.map((tool) => tool.name), tool_declarations: tools };
  const { variables: inherited } = environmentOf(suite);
  const dotEnv = Object.fromEntries(Object.keys(suite.env).map((name) => [name, inherited[name]!]));
  const template = target.prompt && await (await import("../../suite/render_prompt.ts")).compilePrompt(target.prompt);
  if (template) requireVariables(suite, target, (testCase) => template.missing(testCase));
  const capture = target.capture && !options.dry
    ? await (await import("../capture/open_capture.ts")).openCapture(target, suite, options.replay)
    : undefined;

  async function run(testCase: Case, env: Record<string, string>, signal: AbortSignal): Promise<RawReply> {
    const { id, input, variables } = testCase;
    const prompt = template?.text(testCase);
    const args = prompt === undefined
      ? []
      : [prompt, JSON.stringify({ config: {} }), JSON.stringify({ vars: variables })];
    const printed = await runCommand({
      command: [...target.command, ...args],
      cwd: suite.dir,
      env: { ...dotEnv, ...env },
      stdin: template ? "" : `${JSON.stringify({ target: about, case: { id, input, variables } })}\n`,
      timeout_ms,
    }, signal);
    const reply = template || capture ? { output: printed.stdout.trim(), prompt } : readProtocol(printed);
    return { ...reply, latency_ms: printed.latency_ms };
  }

  return {
    async answer(testCase, repeat, signal) {
      // A proxy waits its turn for each model call.
      if (!capture || target.capture === "otel") await awaitTurn(suite, signal);
      if (!capture) return await run(testCase, {}, signal);
      return await capture.record(testCase, repeat, signal, (env, signal) => run(testCase, env, signal));
    },
    close: () => capture?.close(),
  };
}

function readProtocol({ stdout, failure }: Printed): RawReply {
  const json = tryJson(stdout);
  if (!isObject(json)) {
    const printed = stdout.trim() ? `"${clip(stdout, 200)}"` : "nothing";
    throw failure(`it printed ${printed} where one JSON object with "output" was expected; logs belong on stderr`);
  }
  try {
    return readReply(json);
  } catch (error) {
    throw failure(`its reply is not usable: ${(error as Error).cause ?? messageOf(error)}`);
  }
}
