/** A body of Gemini's `generateContent`. */
export function geminiReply(parts, finishReason = "STOP", more = {}) {
  return {
    candidates: [{ content: { role: "model", parts }, finishReason }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
    modelVersion: "gemini-loopback-001",
    ...more,
  };
}

/** A body of Bedrock's `Converse`. */
export function bedrockReply(content, stopReason = "end_turn", more = {}) {
  return {
    output: { message: { role: "assistant", content } },
    stopReason,
    usage: { inputTokens: 10, outputTokens: 5, totalTokens: 15 },
    metrics: { latencyMs: 1 },
    ...more,
  };
}
