import * as v from "valibot";
import type { Provider } from "../model/provider.ts";
import { SERVICES } from "../model/services.ts";
import { fields } from "./shape.ts";
import { anyJson, anyMapping, filledText, mappingOf, milliseconds, wholeNumber } from "./value_shapes.ts";

/** The keys of Groq, Gemini, Mistral and Azure are spelt as a variable's name may be, but are long and random. */
function looksLikeKey(word: string): boolean {
  const isMixed = [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word));
  return /[A-Za-z\d]{32}/.test(word) || (word.length >= 32 && isMixed);
}

// The message leaves the value out: what people put here by mistake is the key itself.
const variableName = v.pipe(
  v.string(),
  v.check(
    (name) => /^[A-Za-z_]\w*$/.test(name) && !looksLikeKey(name),
    "this must be the name of an environment variable\nwrite a name like OPENAI_API_KEY, and keep its value out of the file",
  ),
);
const dollars = v.pipe(v.number(), v.minValue(0));

const mockResponse = v.pipe(
  fields({
    when: v.optional(filledText),
    output: v.optional(anyJson),
    tool_calls: v.optional(v.array(fields({ name: filledText, args: v.optional(anyJson) }))),
  }),
  v.check(
    ({ output, tool_calls }) => output !== undefined || tool_calls !== undefined,
    'a response needs an "output" or "tool_calls"',
  ),
);

/** A provider as a suite writes it. */
export const providerShape: v.GenericSchema<unknown, Provider> = v.pipe(
  fields({
    type: v.picklist([...Object.keys(SERVICES), "mock"] as Provider["type"][]),
    model: v.optional(filledText),
    temperature: v.optional(v.number()),
    max_tokens: v.optional(wholeNumber(1)),
    seed: v.optional(v.pipe(v.number(), v.integer())),
    response_format: v.optional(anyJson),
    timeout_ms: v.optional(milliseconds),
    base_url: v.optional(filledText),
    region: v.optional(filledText),
    project: v.optional(filledText),
    api_version: v.optional(filledText),
    api_key_env: v.optional(variableName),
    header_env: v.optional(mappingOf(variableName)),
    price: v.optional(fields({ input: dollars, output: dollars, cached_input: v.optional(dollars) })),
    api: v.optional(v.picklist(["chat", "responses", "embeddings"])),
    extra_body: v.optional(anyMapping),
    responses: v.optional(v.array(mockResponse)),
  }),
  onlyFor("responses", ["mock"], 'only a mock has "responses"\nremove them, or use "type: mock"'),
  onlyFor("region", ["bedrock", "vertex"]),
  onlyFor("project", ["vertex"]),
  onlyFor("api_version", ["azure", "gemini", "vertex"]),
);

function onlyFor(
  field: keyof Provider,
  types: Provider["type"][],
  message: string = `"${field}" is only for the type ${types.join(" or ")}\nremove it`,
): v.GenericValidation<Provider> {
  return v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    const { type, [field]: value } = dataset.value;
    if (value === undefined || types.includes(type)) return;
    addIssue({ message, path: [{ type: "unknown", origin: "value", input: dataset.value, key: field, value }] });
  });
}

/** The form that a target's answers must take would keep a grader from giving its verdict. */
export function asGrader(provider: Provider): Provider {
  return { ...provider, response_format: undefined, extra_body: undefined, max_tokens: undefined };
}
