import { resolve } from "node:path";
import { isObject } from "../base/model/json.ts";
import type { Provider } from "../base/model/provider.ts";
import { readTools } from "./gate_settings.ts";
import type { Part } from "./part.ts";
import type { Problems } from "./problems.ts";
import { inlinePrompt, promptFile, registryPrompt } from "./prompts.ts";
import { functionTargetShape, targetShape } from "./shape.ts";
import type { Prompt, Target } from "./types.ts";

interface Context {
  dir: string;
  registry?: string;
  problems: Problems;
}

export function bringsCases(target: Target): boolean {
  return target.kind === "trace" && target.records !== undefined;
}

export function targetLabels(suite: Part): string[] {
  return ["prompts", "targets"].flatMap((key) => labelsIn(suite.get(key)));
}

/** The targets that have no problem, from `targets` and from promptdiff's older `prompts`. */
export async function readTargets(suite: Part, context: Context): Promise<Target[]> {
  const [prompts, targets] = [suite.get("prompts"), suite.get("targets")];
  const provider = suite.get("provider").value as Provider | undefined;
  const older = labelsIn(prompts).map(async (label): Promise<Target | undefined> => {
    const file = prompts.get(label);
    if (labelsIn(targets).includes(label)) file.fail(`two targets are labelled "${label}"`, "rename one", "key");
    if (typeof file.value !== "string") return undefined;
    return { kind: "prompt", label, prompt: await promptFile(file, context.dir), provider: provider! };
  });
  const newer = labelsIn(targets).map((label) => readTarget(targets.get(label), label, provider, context));
  const read = await Promise.all([...older, ...newer].map((target) => target.catch(context.problems.record)));
  return read.filter((target) => target !== undefined);
}

function labelsIn({ value }: Part): string[] {
  return isObject(value) ? Object.keys(value) : [];
}

async function readTarget(part: Part, label: string, shared: Provider | undefined, context: Context): Promise<Target> {
  const isFunction = typeof part.get("call").value === "function";
  const { description: _, ...written } = isFunction ? part.parse(functionTargetShape) : part.parse(targetShape);
  const common = { label, tools: readTools(part.get("tools")) };
  if ("mcp" in written) (await import("./stubs/check_mcp.ts")).checkMcp(part);
  const programOf = ({ provider = shared, instructions }: { provider?: Provider; instructions?: string }) => ({
    provider,
    instructions: instructions &&
      part.get("instructions").readFile(resolve(context.dir, instructions), "instructions file"),
  });
  switch (written.kind) {
    case "prompt": {
      const prompt = await readPrompt(part, label, context);
      const provider = written.provider ?? shared ?? part.fail(
        `the prompt target "${label}" has no provider`,
        'add "provider: { type: openai, model: gpt-6-luna }", or "provider: { type: mock }" to call no model',
        "key",
      );
      const { transform, max_steps } = written;
      return { kind: "prompt", ...common, prompt, provider, transform, ...max_steps && { max_steps } };
    }
    case "agent":
      return { ...written, ...common, ...programOf(written), command: written.command.map(String) };
    case "function": {
      if ("call" in written) return { ...written, ...common };
      const { file, interpreter, ...rest } = written;
      const code = (await import("./function_file.ts")).readFunction(part.get("file"), file, context.dir);
      return {
        ...rest,
        ...common,
        ...programOf(written),
        code,
        interpreter: interpreter ? [interpreter].flat() : undefined,
      };
    }
    default:
      return { ...written, ...common };
  }
}

function readPrompt(target: Part, label: string, { dir, registry }: Context): Promise<Prompt> {
  const [field, second] = ["file", "prompt", "text"].filter((key) => target.get(key).value !== undefined);
  const help = 'give one of "file: PATH", "prompt: NAME@VERSION" and "text: TEMPLATE"';
  if (!field) target.fail(`the prompt target "${label}" has no prompt`, help, "key");
  if (second) target.get(second).fail(`the target "${label}" has both "${field}" and "${second}"`, help, "key");
  const part = target.get(field);
  if (field === "file") return promptFile(part, dir);
  return field === "text" ? inlinePrompt(part) : registryPrompt(part, part.value as string, dir, registry);
}
