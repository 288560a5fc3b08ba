import { compileScript, scriptFile } from "../base/lang/script.ts";
import { messageOf } from "../base/model/errors.ts";
import { asText } from "../base/model/json.ts";
import type { Reply } from "../base/model/sample.ts";
import { outputOf, scriptContext } from "./kind.ts";
import type { GradingContext } from "./types.ts";

/** Gives the reply with its output rewritten. */
export type Transform = (reply: Reply, context: GradingContext) => Promise<Reply>;

const shared = new Map<string, Transform>();

/** A case's transform. Many cases have the same one, which is compiled once. */
export function sharedTransform(code: string, dir: string = "."): Transform {
  return shared.getOrInsertComputed(`${dir}\0${code}`, () => compileTransform(code, dir));
}

/** JavaScript over `output` and `context`, or a JavaScript or Python file. */
export function compileTransform(code: string, dir: string): Transform {
  const javascript = !scriptFile(code)?.path.endsWith(".py") && compileScript(code, ["output", "context"], dir);
  return async (reply, context) => {
    const script = javascript || (await import("./python.ts")).compilePython(code, "get_transform", dir, context.env);
    let output: unknown;
    try {
      output = await script(outputOf(reply), scriptContext(context, reply));
    } catch (error) {
      throw new Error(`the transform failed: ${messageOf(error)}`);
    }
    if (output === undefined || output === null) throw new Error("the transform failed: it returned nothing");
    return { ...reply, output: asText(output), output_is_json: typeof output === "string" ? undefined : true };
  };
}
