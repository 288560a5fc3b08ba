import { TimeLimitError } from "../base/host/time_limit.ts";
import { compileScript } from "../base/lang/script.ts";
import { isObject, type JsonObject, tryJson } from "../base/model/json.ts";
import { AssertionFailure, type Checker, outputOf, quote, scriptContext } from "./kind.ts";
import type { Judgement } from "./types.ts";

export function scriptChecker(
  language: "javascript" | "python",
  { value, threshold, config }: { value: string; threshold?: number; config?: JsonObject },
  dir: string,
): Checker {
  const javascript = language === "javascript" && compileScript(value, ["output", "context"], dir);
  return async (reply, context) => {
    const script = javascript || (await import("./python.ts")).compilePython(value, "get_assert", dir, context.env);
    let result: unknown;
    try {
      result = await script(outputOf(reply), scriptContext(context, reply, config));
    } catch (error) {
      // A script that trips on the output, as `JSON.parse` does on prose, fails it. An undefined name is its own fault.
      if (language === "python" || error instanceof ReferenceError || error instanceof TimeLimitError) throw error;
      throw new AssertionFailure(`the script threw ${error}`);
    }
    return judgementOf(result, threshold);
  };
}

function judgementOf(result: unknown, threshold: number | undefined): Judgement {
  const value = typeof result === "string" ? tryJson(result) : result;
  if (typeof value === "boolean") return { passed: value, message: `the script gave ${value}` };
  if (typeof value === "number" && Number.isFinite(value)) {
    const passed = threshold === undefined ? value > 0 : value >= threshold;
    return { passed, score: value, message: `the script gave ${value}` };
  }
  if (isObject(value) && typeof value.pass === "boolean") {
    const score = Number.isFinite(value.score) ? value.score as number : undefined;
    return { passed: value.pass, score, message: String(value.reason ?? `the script gave pass: ${value.pass}`) };
  }
  throw new Error(`the script gave ${quote(result)}, not true, false, a number or {pass, score, reason}`);
}
