// What services call the ways in which a reply ends early.

const OUT_OF_TOKENS = /^(length|model_length|max_(output_)?tokens|model_context_window_exceeded|incomplete)$/i;
const UNFINISHED = /^(pause_turn|server_timeout|compaction|queued|in_progress)$/i;

export function ranOutOfTokens(finishReason: string): boolean {
  return OUT_OF_TOKENS.test(finishReason);
}

/** The model has more to say, and waits to be asked again. */
export function isUnfinished(finishReason: string): boolean {
  return UNFINISHED.test(finishReason);
}

/** For any reason, the text is not all that the model meant to say. */
export function wasCutOff(finishReason: string): boolean {
  return ranOutOfTokens(finishReason) || isUnfinished(finishReason) || /^content_filter$/i.test(finishReason);
}
