import { worse } from "./call_result.ts";
import type { Facts, Message, Span, Vocabulary } from "./types.ts";
import { fillGaps, nameOf } from "./values.ts";
import { adk, adkGenAi } from "./vocabularies/adk.ts";
import { anyAgent } from "./vocabularies/any_agent.ts";
import { genAi } from "./vocabularies/genai.ts";
import { genAiEvents } from "./vocabularies/genai_events.ts";
import { langfuse } from "./vocabularies/langfuse.ts";
import { openInference } from "./vocabularies/openinference.ts";
import { openLlmetry } from "./vocabularies/openllmetry.ts";
import { vercel } from "./vocabularies/vercel.ts";

/** One span can mix several. Where they disagree, the first wins. */
const VOCABULARIES: Vocabulary[] = [
  adkGenAi,
  genAi,
  anyAgent,
  vercel,
  openInference,
  openLlmetry,
  adk,
  genAiEvents,
  langfuse,
];

/** All that the vocabularies find in one span. */
export function factsOf(span: Span): Facts {
  const facts: Facts = { ...span.facts };
  for (const vocabulary of VOCABULARIES) absorb(facts, vocabulary(span));
  if (facts.kind !== "tool" && /embed/i.test(facts.model ?? "") && !facts.usage?.output_tokens) {
    facts.kind = "embedding";
  }
  // Spans made by hand follow no vocabulary, but one that names a tool is a call of it.
  const { attributes: a } = span;
  if (!facts.kind) facts.tool ??= nameOf(a["tool.name"] ?? a.tool_name ?? a["mcp.tool.name"]);
  if (!facts.kind && facts.tool && !facts.model && !facts.usage) facts.kind = "tool";
  // ADK adds a span that only sums up parallel calls.
  if (facts.tool?.startsWith("(merged")) return {};
  if (facts.kind === "tool" && span.error !== undefined) {
    facts.status = worse(facts.status, "error");
    facts.result ??= span.error;
  }
  return facts;
}

/** Adds what another record of the same event knows. */
export function absorb(facts: Facts, other: Facts | undefined): void {
  if (!other) return;
  const [own, others] = [facts.prompt, other.prompt];
  if (own && others) {
    facts.prompt = () => {
      const messages = own();
      return messages.length > 0 ? messages : others();
    };
  }
  if (facts.reply && other.reply) absorbReply(facts.reply, other.reply);
  if (other.status) facts.status = worse(facts.status, other.status);
  fillGaps(facts, other);
}

function absorbReply(reply: Message, other: Message): void {
  reply.text ??= other.text;
  reply.finish ??= other.finish;
  // Each record may have lost calls that the other kept.
  if (other.calls.length > reply.calls.length) {
    reply.calls = other.calls;
    reply.unread = other.unread;
  }
}
