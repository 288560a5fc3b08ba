import { CommandFailed, type Printed, runCommand } from "../../base/host/process_tree.ts";
import { compileTemplate } from "../../base/lang/template.ts";
import { messageOf } from "../../base/model/errors.ts";
import { isObject, tryExact } from "../../base/model/json.ts";
import { FailedAnswer, type RawReply } from "../../base/model/sample.ts";
import { clip } from "../../base/model/text.ts";
import { compilePrompt } from "../../suite/render_prompt.ts";
import type { AgentTarget, Case } from "../../suite/types.ts";
import { readEvidence, readReply } from "../../traces/read_reply.ts";
import type { Environment } from "../environment.ts";
import type { Turn } from "../turn.ts";
import type { PrepareOptions, Runner } from "../types.ts";
import { agentRequest } from "./agent_request.ts";

/** Runs the command once for each sample. */
export async function openAgentTarget(
  target: AgentTarget,
  environment: Environment,
  options: PrepareOptions,
): Promise<Runner> {
  const { timeout_ms } = target;
  const commandLine = await compileCommandLine(target);
  const capture = target.capture && !options.dry
    ? await (await import("../capture/open_capture.ts")).openCapture(target, environment, options.replay)
    : undefined;

  async function run(testCase: Turn, env: Record<string, string>, signal: AbortSignal): Promise<RawReply> {
    const { command, prompt } = commandLine.render(testCase);
    const invocation = {
      command,
      cwd: environment.dir,
      env: { ...environment.variables, ...testCase.scope.variables, ...env },
      stdin: target.args ? "" : `${JSON.stringify(agentRequest(target, testCase))}\n`,
      timeout_ms,
    };
    const printsText = Boolean(target.args || capture);
    try {
      const printed = await runCommand(invocation, signal);
      const reply = printsText ? { output: printed.stdout.trim(), prompt } : readProtocol(printed);
      return { ...reply, latency_ms: printed.latency_ms };
    } catch (error) {
      throw error instanceof CommandFailed && !printsText ? withPrintedSteps(error) : error;
    }
  }

  return {
    missing: commandLine.missing,
    async answer(testCase, repeat, signal) {
      // A proxy waits its turn for each model call.
      if (!capture?.hasProxy) await environment.awaitTurn(signal);
      if (!capture) return await run(testCase, {}, signal);
      return await capture.record(testCase, repeat, signal, (env, signal) => run(testCase, env, signal));
    },
    close: () => capture?.close(),
  };
}

/** The words that start an agent on a case. */
interface CommandLine {
  render(testCase: Case): { command: string[]; prompt?: string };
  missing?(testCase: Case): string[];
}

async function compileCommandLine({ command, args, prompt }: AgentTarget): Promise<CommandLine> {
  if (!args || !prompt) return { render: () => ({ command }) };
  const template = await compilePrompt(prompt);
  const words = await Promise.all(args.map((word) => compileTemplate(word)));
  return {
    missing: template.missing,
    render(testCase) {
      const values = { prompt: template.text(testCase), variables: testCase.variables };
      return { command: [...command, ...words.map((word) => word.render(values))], prompt: values.prompt };
    },
  };
}

function readProtocol({ stdout, failure }: Printed): RawReply {
  const json = tryExact(stdout);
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

/** An agent that fails may still have printed what it did. */
function withPrintedSteps(failure: CommandFailed): Error {
  const lastLine = failure.stdout.trimEnd().split("\n").at(-1)!;
  const json = tryExact(failure.stdout) ?? tryExact(lastLine);
  if (!isObject(json) || !Array.isArray(json.trace)) return failure;
  const { output: _, ...recorded } = readEvidence(json, {}, { output: "" });
  return new FailedAnswer(failure.message, recorded);
}
