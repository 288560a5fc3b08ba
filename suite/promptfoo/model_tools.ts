import { isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import type { ToolDeclaration } from "../../base/model/target_info.ts";
import type { ModelConfig } from "./model_config.ts";

/** The tools of a config, in whichever service's form they are written. */
export function toolsIn(config: ModelConfig): JsonObject[] | undefined {
  const list = config.get("tools");
  if (list === undefined) return undefined;
  return [list].flat(2).map((tool) =>
    isObject(tool) ? tool : config.node("tools").fail('each of "tools" must be a mapping')
  );
}

/** The functions among them. A service's built-in tools have no declaration. */
export function declarationsOf(tools: JsonObject[]): ToolDeclaration[] {
  const functions = tools.flatMap((tool) =>
    tool.functionDeclarations ?? tool.function_declarations ?? tool.function ?? tool.toolSpec ?? tool
  );
  return functions.filter(isObject).flatMap(({ name, description, parameters, input_schema, inputSchema }) => {
    const schema = parameters ?? input_schema ?? (inputSchema as JsonObject | undefined)?.json;
    if (typeof name !== "string") return [];
    return [{ name, description: description as string, args_schema: withLowerCaseTypes(schema) }];
  });
}

/** Gemini's schemas may say `type: OBJECT`. */
function withLowerCaseTypes(schema: Json | undefined): JsonObject | undefined {
  const isType = (key: string, value: unknown) => key === "type" && /^[A-Z]+$/.test(String(value));
  return schema && JSON.parse(JSON.stringify(schema), (key, value) => isType(key, value) ? value.toLowerCase() : value);
}

/** Each tool, with those in the form of OpenAI's Chat Completions rewritten by `translate`. */
export function translated(
  tools: JsonObject[] | undefined,
  translate: (declared: JsonObject) => object,
): object[] | undefined {
  return tools?.map((tool) => isObject(tool.function) ? translate(tool.function) : tool);
}

/** What a `tool_choice` in OpenAI's form asks for. Absent for any other form. */
export function choiceOf(choice: Json | undefined): { mode: "auto" | "none" | "any"; name?: Json } | undefined {
  if (choice === "auto" || choice === "none") return { mode: choice };
  if (choice === "required") return { mode: "any" };
  return isObject(choice) && isObject(choice.function) ? { mode: "any", name: choice.function.name } : undefined;
}
