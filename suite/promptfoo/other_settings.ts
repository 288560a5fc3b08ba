// What promptfoo sends to the services that have a format of their own.
import { isObject, type Json, type JsonObject, tryJson } from "../../base/model/json.ts";
import { choiceOf, toolsIn, translated } from "./model_tools.ts";
import type { Configured, Settings } from "./openai_settings.ts";

/** These refuse a temperature, `top_p` and `top_k`. */
const FIXED_CLAUDE = /claude-(opus-4-[7-9]\b|[a-z]+-[5-9]\b|mythos)/;
const FIXED_GEMINI = /^gemini-(3\.[6-9]-flash|3\.5-flash-lite|[4-9]|flash(-lite)?-latest)/;

export function anthropicSettings({ model, config }: Configured): Settings {
  const { thinking, effort, output_format, tool_choice } = config.pick(
    "thinking",
    "effort",
    "output_format",
    "tool_choice",
  );
  const thinks = isObject(thinking) && thinking.type !== "disabled";
  const sampling = thinks || FIXED_CLAUDE.test(model) ? undefined : config.pick("top_p", "top_k");
  // Claude takes one of the two.
  const takesTemperature = sampling && sampling.top_p === undefined;
  const choice = choiceOf(tool_choice);
  return {
    temperature: takesTemperature ? config.get("temperature", "ANTHROPIC_TEMPERATURE") ?? 0 : undefined,
    max_tokens: config.get("max_tokens", "ANTHROPIC_MAX_TOKENS") ?? config.get("maxOutputTokens") ??
      (thinks ? 2048 : 1024),
    response_format: output_format,
    extra_body: {
      ...sampling,
      ...config.pick("stop_sequences", "metadata", "service_tier", "cache_control"),
      thinking,
      output_config: effort && { effort },
      tool_choice: choice ? { type: choice.name ? "tool" : choice.mode, name: choice.name } : tool_choice,
      tools: translated(toolsIn(config), ({ parameters = { type: "object" }, ...rest }) => (
        { ...rest, input_schema: parameters }
      )),
      ...config.get("extra_body") as object,
    },
  };
}

export function geminiSettings({ model, config }: Configured): Settings {
  const schema = config.get("responseSchema");
  const generation: JsonObject = {
    ...config.pick("temperature", "topP", "topK", "stopSequences", "maxOutputTokens"),
    ...config.get("generationConfig") as object,
    ...schema && { response_schema: parsed(schema), response_mime_type: "application/json" },
  };
  const isTaken = (key: string): boolean => !FIXED_GEMINI.test(model) || !/^(temperature|top_?[pk])$/i.test(key);
  const { temperature, maxOutputTokens: max_tokens, ...generationConfig } = Object.fromEntries(
    Object.entries(generation).filter(([key]) => isTaken(key)),
  );
  const instruction = config.get("systemInstruction");
  const choice = choiceOf(config.get("tool_choice"));
  const functionCallingConfig = choice &&
    { mode: choice.mode.toUpperCase(), allowedFunctionNames: choice.name && [choice.name] };
  return {
    temperature,
    max_tokens,
    extra_body: {
      generationConfig: Object.keys(generationConfig).length > 0 ? generationConfig : undefined,
      ...config.pick("safetySettings", "service_tier"),
      systemInstruction: typeof instruction === "string" ? { parts: [{ text: instruction }] } : instruction,
      toolConfig: config.get("toolConfig") ?? (choice && { functionCallingConfig }),
      tools: translated(toolsIn(config), ({ name, description, parameters }) => (
        { functionDeclarations: [{ name, description, parametersJsonSchema: parameters }] }
      )),
    },
  };
}

function parsed(value: Json): Json {
  return typeof value === "string" ? tryJson(value) ?? value : value;
}

/** Every model is called through Converse. Only an id that says `converse` has no usual temperature and limit. */
export function bedrockSettings({ model, config }: Configured, endpoint: string | undefined): Settings {
  const nova = { ...config.get("interfaceConfig") as JsonObject };
  const first = (...keys: string[]) => keys.map((key) => config.get(key) ?? nova[key]).find((one) => one !== undefined);
  const usual = endpoint === "converse" ? {} : { temperature: 0, max_tokens: 1024 };
  const thinking = config.get("thinking");
  const isFixed = FIXED_CLAUDE.test(model) || (isObject(thinking) && thinking.type !== "disabled");
  const inferenceConfig = { topP: first("topP", "top_p"), stopSequences: first("stopSequences", "stop") };
  const fields = { ...config.get("additionalModelRequestFields") as object, ...thinking && { thinking } };
  const choice = choiceOf(config.get("tool_choice"));
  if (config.node("tool_choice").value !== undefined && (!choice || choice.mode === "none")) {
    config.node("tool_choice").unsupported('this "tool_choice" for Bedrock', 'write "auto" or "required"');
  }
  return {
    temperature: isFixed
      ? undefined
      : first("temperature") ?? config.variable("AWS_BEDROCK_TEMPERATURE") ?? usual.temperature,
    max_tokens: first("maxTokens", "max_tokens", "max_new_tokens", "max_gen_len") ??
      config.variable("AWS_BEDROCK_MAX_TOKENS") ?? usual.max_tokens,
    extra_body: {
      inferenceConfig: Object.values(inferenceConfig).some((one) => one !== undefined) ? inferenceConfig : undefined,
      additionalModelRequestFields: Object.keys(fields).length > 0 ? fields : undefined,
      toolConfig: choice && { toolChoice: choice.name ? { tool: { name: choice.name } } : { [choice.mode]: {} } },
      ...config.pick("performanceConfig", "serviceTier"),
    },
  };
}

const OLLAMA_OPTIONS = [
  ...["num_ctx", "num_keep", "num_batch", "num_gpu", "num_thread", "main_gpu", "use_mmap", "stop"],
  ...["top_k", "top_p", "min_p", "typical_p", "repeat_last_n", "repeat_penalty", "presence_penalty"],
  ...["frequency_penalty", "mirostat", "mirostat_tau", "mirostat_eta", "tfs_z", "penalize_newline"],
];

export function ollamaSettings({ config }: Configured): Settings {
  // Its limit may be -1, for none.
  const options = config.pick("num_predict", ...OLLAMA_OPTIONS);
  return {
    ...config.pick("temperature", "seed"),
    extra_body: {
      options: Object.keys(options).length > 0 ? options : undefined,
      ...config.pick("format", "think", "keep_alive", "truncate"),
      tools: toolsIn(config),
    },
  };
}
