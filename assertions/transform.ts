import { compileScript, type Script, scriptFile } from "../base/lang/script.ts";
import { messageOf } from "../base/model/errors.ts";
import { asText } from "../base/model/json.ts";
import type { Reply } from "../base/model/sample.ts";
import { outputOf, scriptContext } from "./kind.ts";
import type { GradingContext } from "./types.ts";

/** Gives the reply with its output rewritten. */
export type Transform = (reply: Reply, context: GradingContext) => Reply | Promise<Reply>;

/** Goes on at once with a plain value, so that grading is asynchronous only where it has to be. */
export function whenReady<T, U>(value: T | Promise<T>, next: (value: T) => U | Promise<U>): U | Promise<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** JavaScript over `output` and `context`, or a JavaScript or Python file. */
export function compileTransform(code: string, dir: string): Transform {
  const script: Script = scriptFile(code)?.path.endsWith(".py")
    ? async (...values) => (await import("./python.ts")).compilePython(code, "get_transform", dir)(...values)
    : compileScript(code, ["output", "context"], dir);
  const fail = (error: unknown): never => {
    throw new Error(`the transform failed: ${messageOf(error)}`);
  };
  return (reply, context) => {
    const rewritten = (output: unknown): Reply => {
      if (output === undefined || output === null) fail("it returned nothing");
      return { ...reply, output: asText(output), output_is_json: typeof output === "string" ? undefined : true };
    };
    let result: unknown;
    try {
      result = script(outputOf(reply), scriptContext(context, reply));
    } catch (error) {
      fail(error);
    }
    return result instanceof Promise ? result.then(rewritten, fail) : rewritten(result);
  };
}
