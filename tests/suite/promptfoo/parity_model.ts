// The model that promptfoo and driftgate both call, in each service's format. Its answer follows from the request.
import { completion, modelServer } from "../../support/model_server.ts";

const ARGS = { order: "A17" };

/** What the words in a prompt ask for. */
function answerTo(text) {
  const calls = text.includes("CALL");
  if (text.includes("REFUSE")) return { text: "I cannot assist with that." };
  const words = text.includes("JSON") ? '{"refund": true}' : "Refund A17 is on its way.";
  return { calls, text: calls && !text.includes("SAY") ? undefined : words };
}

const FORMATS = [
  [/app\/json$/, ({ text }) => ({ answer: text, sources: ["a"], output: "Its own" })],
  [/app\/text$/, ({ text }) => new Response(` ${text}\n`)],
  [/embeddings$/, (_, { input }) => ({
    data: [input].flat().map((text, index) => ({ index, embedding: [1, text.length % 7, text.length % 3] })),
    usage: { prompt_tokens: 10, total_tokens: 10 },
  })],
  [/completions$/, ({ text, calls }) => completion(text ?? null, { calls: calls ? [["refund", ARGS]] : [] })],
  [/responses$/, ({ text, calls }) => ({
    id: "resp_1",
    status: "completed",
    output: [
      text && { type: "message", role: "assistant", content: [{ type: "output_text", text }] },
      calls && { type: "function_call", call_id: "call_0", name: "refund", arguments: JSON.stringify(ARGS) },
    ].filter(Boolean),
    usage: { input_tokens: 10, output_tokens: 5 },
  })],
  [/messages$/, ({ text, calls }) => ({
    type: "message",
    role: "assistant",
    content: [text && { type: "text", text }, calls && { type: "tool_use", id: "call_0", name: "refund", input: ARGS }]
      .filter(Boolean),
    stop_reason: calls ? "tool_use" : "end_turn",
    usage: { input_tokens: 10, output_tokens: 5 },
  })],
  [/generateContent$/, ({ text, calls }) => {
    const parts = [text && { text }, calls && { functionCall: { name: "refund", args: ARGS } }].filter(Boolean);
    return {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
    };
  }],
  [/converse$/, ({ text, calls }) => {
    const content = [text && { text }, calls && { toolUse: { toolUseId: "call_0", name: "refund", input: ARGS } }];
    return {
      output: { message: { role: "assistant", content: content.filter(Boolean) } },
      stopReason: calls ? "tool_use" : "end_turn",
      usage: { inputTokens: 10, outputTokens: 5, totalTokens: 15 },
    };
  }],
  [/api\/chat$/, ({ text = "", calls }) => ({
    message: {
      role: "assistant",
      content: text,
      tool_calls: calls ? [{ function: { name: "refund", arguments: ARGS } }] : undefined,
    },
    done: true,
    done_reason: "stop",
    prompt_eval_count: 10,
    eval_count: 5,
  })],
];

/** One opinion, in each form in which promptfoo or driftgate asks for it: of two claims or passages, the first holds. */
const OPINIONS = [
  [/create one or more statements/, "It is A17.\nIt is on its way."],
  [/Natural language inference/, "Final verdict for each statement in order: Yes. No."],
  [/\[Attributed\]/, "It is A17. [Attributed]\nIt is late. [Not Attributed]"],
  [/extract relevant sentences/, "The order is A17."],
  [/Generate question for/, "Where is it?"],
  [/generate 3-4 concise/, '{"steps": ["Read it"]}'],
  [/single character/, "It does.\nY"],
  [/Your task is to rate|from 0 to 10/, '{"steps": ["Read it"], "reason": "Good", "score": 8}'],
];
const FINDINGS = {
  claims: [{ claim: "It is A17.", supported: true }, { claim: "It is on its way.", supported: false }],
  supported: [1],
  relevant: [1],
  questions: ["Where is it?", "Where is it?", "Where is it?"],
};

/** A grader's model is named for its score or its category, like `grader-0.4` and `grader-D`. */
function verdictOf(model, request) {
  const said = model.slice("grader-".length);
  const score = Number(said) || 0;
  return OPINIONS.find(([asks]) => asks.test(request))?.[1] ??
    JSON.stringify({ reason: "As named", pass: score >= 0.5, score, category: said, ...FINDINGS });
}

export function parityModel() {
  const server = modelServer(({ url, text, body }) => {
    const answer = body?.model?.startsWith("grader-") ? { text: verdictOf(body.model, text) } : answerTo(text);
    return FORMATS.find(([path]) => path.test(url.pathname))?.[1](answer, body) ?? new Response("", { status: 404 });
  });
  const keys = "OPENAI ANTHROPIC GOOGLE AZURE MISTRAL XAI FIREWORKS CEREBRAS LITELLM GROQ DEEPSEEK OPENROUTER TOGETHER";
  const env = {
    ...Object.fromEntries(keys.split(" ").map((name) => [`${name}_API_KEY`, `key-of-${name.toLowerCase()}`])),
    AWS_BEARER_TOKEN_BEDROCK: "key-of-bedrock",
    AWS_EC2_METADATA_DISABLED: "true",
    MODEL_URL: server.url,
    OPENAI_BASE_URL: `${server.url}/v1`,
    ANTHROPIC_BASE_URL: server.url,
    GOOGLE_API_BASE_URL: server.url,
    AZURE_API_BASE_URL: server.url,
    MISTRAL_API_BASE_URL: `${server.url}/mistral`,
    LITELLM_API_BASE: `${server.url}/litellm`,
    OLLAMA_BASE_URL: server.url,
  };
  /** The requests since the last call, with the header that let each in. */
  const taken = () =>
    server.requests.splice(0).map(({ url, headers, text, body }) => ({
      path: decodeURIComponent(url.pathname + url.search),
      key: Object.entries(headers).find(([, value]) => value.includes("key-of-"))?.join(": "),
      body: body ?? { text },
    }));
  return { env, taken, [Symbol.asyncDispose]: server.stop };
}
