import { InputError, messageOf } from "../base/model/errors.ts";
import { isObject, type JsonObject, MAX_DEPTH, nestsTooDeep } from "../base/model/json.ts";
import type { CallStatus, RawReply, Reply, Step, Violation } from "../base/model/sample.ts";
import type { ToolDeclaration } from "../base/model/target_info.ts";
import { readResult } from "../traces/call_result.ts";
import { isStepType } from "../traces/native.ts";
import { markOn } from "../traces/parts.ts";
import { readUsage } from "../traces/read_reply.ts";
import { decoded } from "../traces/values.ts";

/** Turns what a target reported into steps, and lists where it broke its contract. */
export type Contract = (reported: unknown[]) => Pick<Reply, "trace" | "violations">;

type ArgumentCheck = (args: unknown) => string | undefined;

const STATUSES: CallStatus[] = ["ok", "error", "rejected"];

/** A call is held to every declaration of its tool. With no list, only the form of each step is checked. */
export async function compileContract(label: string, tools?: ToolDeclaration[]): Promise<Contract> {
  const declared = tools && new Map<string, ArgumentCheck[]>();
  for (const { name, args_schema } of tools ?? []) {
    const checks = declared!.getOrInsert(name, []);
    if (args_schema) checks.push(await compileArguments(label, name, args_schema));
  }

  function breachOf({ name, input }: Step): Violation | undefined {
    if (!name) return { tool: "", kind: "missing_tool_name", message: "a tool call has no name" };
    if (!declared) return undefined;
    if (!declared.has(name)) return { tool: name, kind: "undeclared_tool", message: `"${name}" is not declared` };
    const reason = declared.get(name)!.map((check) => check(input ?? {})).find(Boolean);
    if (reason) return { tool: name, kind: "invalid_args", message: `"${name}" got invalid arguments: ${reason}` };
  }

  return (reported) => {
    if (nestsTooDeep(reported)) throw new Error(`Cannot read the trace: it nests over ${MAX_DEPTH} levels deep`);
    const trace: Step[] = [];
    const violations: Violation[] = [];
    let calls = 0;
    for (let index = 0; index < reported.length; index++) {
      const entry = reported[index];
      const step = stepOf(entry);
      const flaw = flawOf(entry, step);
      if (flaw) {
        const tool = isObject(entry) && typeof entry.name === "string" ? entry.name : "";
        violations.push({ tool, kind: "malformed_step", message: `step ${index + 1} ${flaw}` });
      }
      if (!step) continue;
      trace.push(step);
      if (step.type !== "tool") continue;
      const breach = breachOf(step);
      if (breach) violations.push({ ...breach, call: calls });
      calls++;
    }
    return { trace, violations: violations.length > 0 ? violations : undefined };
  };
}

/** The reply with its steps checked. */
export function underContract(raw: Partial<RawReply>, contract: Contract): Partial<Reply> {
  if (!raw.trace) return raw as Partial<Reply>;
  const { trace, violations } = contract(raw.trace);
  return { ...raw, trace, ...violations && { violations: [...raw.violations ?? [], ...violations] } } as Partial<Reply>;
}

async function compileArguments(label: string, tool: string, schema: JsonObject): Promise<ArgumentCheck> {
  const { compileSchema } = await import("../assertions/json_schema.ts");
  try {
    return await compileSchema(schema);
  } catch (error) {
    throw new InputError({
      message: `Cannot use the args_schema of tool "${tool}" in target "${label}": ${messageOf(error)}`,
      help: "write it as a JSON Schema",
    });
  }
}

/** A step with one bad field is kept without it: the call still happened. */
function stepOf(entry: unknown): Step | undefined {
  if (!isObject(entry)) return undefined;
  const { type, name, provider, model, input, output, usage } = entry;
  if (!isStepType(type)) return undefined;
  const step: Step = {
    type,
    name: optionalText(name)?.trim(),
    provider: optionalText(provider),
    model: optionalText(model),
    // Agents often pass on the model's arguments as the JSON text that they came in.
    input: type === "tool" && typeof input === "string" ? decoded(input) : input,
    output,
    usage: readUsage(usage),
  };
  if (type !== "tool") return step;
  const marked = STATUSES.find((status) => status === entry.status) ?? markOn(entry);
  Object.assign(step, readResult(output === undefined && entry.error ? entry.error : output, marked));
  if (Number.isInteger(entry.turn)) step.turn = entry.turn as number;
  return step;
}

function flawOf(entry: unknown, step: Step | undefined): string | undefined {
  if (!isObject(entry)) return "is not an object";
  if (!step) return `has no "type" of user, model, tool or final`;
  if ((entry.name ?? undefined) !== optionalText(entry.name)) return `has a "name" that is not text`;
  if ((entry.provider ?? undefined) !== step.provider) return `has a "provider" that is not text`;
  if ((entry.model ?? undefined) !== step.model) return `has a "model" that is not text`;
}

function optionalText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
