import { TimeLimitError } from "../base/host/time_limit.ts";
import { compileScript } from "../base/lang/script.ts";
import { isObject, type JsonObject, tryJson } from "../base/model/json.ts";
import { type Judge, outputOf, quote, scriptContext, Unmet } from "./kind.ts";
import type { Judgement } from "./types.ts";

export async function scriptJudge(
  language: "javascript" | "python",
  { value, threshold, config }: { value: string; threshold?: number; config?: JsonObject },
  dir: string,
): Promise<Judge> {
  const script = language === "python"
    ? (await import("./python.ts")).compilePython(value, "get_assert", dir)
    : compileScript(value, ["output", "context"], dir);
  const judge = (result: unknown) => judgementOf(result, threshold);
  return (reply, context) => {
    let result: unknown;
    try {
      result = script(outputOf(reply), scriptContext(context, reply, config));
    } catch (error) {
      blame(error);
    }
    return result instanceof Promise ? result.then(judge, language === "python" ? undefined : blame) : judge(result);
  };
}

/** A script that trips on the output, as `JSON.parse` does on prose, fails it. An undefined name is the script's fault. */
function blame(error: unknown): never {
  throw error instanceof ReferenceError || error instanceof TimeLimitError
    ? error
    : new Unmet(`the script threw ${error}`);
}

function judgementOf(result: unknown, threshold: number | undefined): Judgement {
  const value = typeof result === "string" ? tryJson(result) : result;
  if (typeof value === "boolean") return { passed: value, message: `the script gave ${value}` };
  if (typeof value === "number" && Number.isFinite(value)) {
    return {
      passed: threshold === undefined ? value > 0 : value >= threshold,
      score: value,
      message: `the script gave ${value}`,
    };
  }
  if (isObject(value) && typeof value.pass === "boolean") {
    const score = Number.isFinite(value.score) ? value.score as number : undefined;
    return { passed: value.pass, score, message: String(value.reason ?? `the script gave pass: ${value.pass}`) };
  }
  throw new Error(`the script gave ${quote(result)}, not true, false, a number or {pass, score, reason}`);
}
