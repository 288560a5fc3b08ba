// Graders of an answer that was made from retrieved text. Each score is counted here, from the grader's findings.
import { asText, isObject, type Json } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import type { Reply } from "../../base/model/sample.ts";
import { count } from "../../base/model/text.ts";
import { AssertionFailure, type Checker, outputOf, quote, reaches } from "../kind.ts";
import { similarities } from "../similarity.ts";
import { compileTransform } from "../transform.ts";
import type { GradingContext, Judgement } from "../types.ts";
import { type Inquiry, judge, NoVerdict, reasonIn, unquoted } from "./judge.ts";
import { compileStandard } from "./wording.ts";

interface Settings {
  threshold: number;
  provider?: Provider;
  context_transform?: string;
}

/** The retrieved text: one piece, or its chunks. */
type Retrieved = string | string[];

function queryIn({ variables, input }: GradingContext): Json | undefined {
  return variables.query || input;
}

/** Finds the retrieved text of a sample. An assertion cannot hold when nothing was retrieved. */
function compileRetrieval(
  code: string | undefined,
  dir: string,
): (reply: Reply, context: GradingContext, fallback?: string) => Promise<Retrieved> {
  const transform = code === undefined ? undefined : compileTransform(code, dir);
  return async (reply, context, fallback) => {
    const found = transform
      ? outputOf(await transform(context.untransformed ?? reply, context))
      : context.variables.context || fallback;
    if (found === undefined) throw new Error('the case has no variable "context"');
    const chunks = [found].flat();
    if (!chunks.every((chunk) => typeof chunk === "string")) {
      throw new Error(`the context is ${quote(found)}, not text or a list of texts`);
    }
    const filled = chunks.filter((chunk) => chunk.trim());
    if (filled.length === 0) throw new AssertionFailure("the context is empty");
    return Array.isArray(found) ? filled : filled[0];
  };
}

const joined = (retrieved: Retrieved): string => [retrieved].flat().join("\n\n");

export function faithfulnessChecker({ threshold, provider, context_transform }: Settings, dir: string): Checker {
  const retrievedIn = compileRetrieval(context_transform, dir);
  return async (reply, context) => {
    const claims = await judge(
      {
        task:
          "You check an output against the context that it was to be drawn from. List each claim of fact that the output makes, in a short sentence. A claim is supported only if the context states or plainly implies it. What you know yourself does not count.",
        form: '"claims": [{"claim": "the claim", "supported": true or false}]',
        data: { question: queryIn(context), context: joined(await retrievedIn(reply, context)), output: reply.output },
        read: ({ claims }) => Array.isArray(claims) ? claims.map(markedClaim) : undefined,
        gist: (claims) => claims.map(({ holds }) => holds).join(),
        wanted: 'list of "claims"',
      },
      context,
      provider,
    );
    if (claims.length === 0) throw new AssertionFailure("the output makes no claim");
    return shareOf(claims, threshold, "claim", "supported by the context");
  };
}

/** A claim, sentence or chunk, and what the grader found of it. */
interface Marked {
  text: string;
  holds: boolean;
}

function markedClaim(item: Json): Marked {
  const holds = isObject(item) ? unquoted(item.supported) : undefined;
  if (typeof holds !== "boolean") throw new NoVerdict('a claim with no "supported" of true or false');
  return { text: asText((item as { claim?: Json }).claim), holds };
}

export async function recallChecker(
  { value, threshold, provider, context_transform }: Settings & { value: string },
  dir: string,
): Promise<Checker> {
  const [referenceFor, retrievedIn] = [await compileStandard(value), compileRetrieval(context_transform, dir)];
  return async (reply, context) => {
    const statements = partsOf(referenceFor(context));
    const marked = await judge(
      {
        task:
          "You check whether a context holds what is needed for a correct answer, which is given as numbered statements. Pick each statement that the context states or plainly implies. What you know yourself does not count.",
        data: { context: joined(await retrievedIn(reply, context, context.prompt)), statements: numbered(statements) },
        ...picking("supported", statements),
      },
      context,
      provider,
    );
    return shareOf(marked, threshold, "statement", "in the context");
  };
}

export function contextRelevanceChecker({ threshold, provider, context_transform }: Settings, dir: string): Checker {
  const retrievedIn = compileRetrieval(context_transform, dir);
  return async (reply, context) => {
    const question = queryIn(context);
    if (question === undefined) throw new Error('the case has no input, and no variable "query"');
    const passages = partsOf(await retrievedIn(reply, context));
    const marked = await judge(
      {
        task:
          "You check what a search found for a question, which is given as numbered passages. Pick each passage that is needed to answer the question.",
        data: { question, passages: numbered(passages) },
        ...picking("relevant", passages),
      },
      context,
      provider,
    );
    return shareOf(marked, threshold, "passage", "relevant");
  };
}

/** Chunks stay as they are. Text is parted into its lines, or the sentences of its only line. */
function partsOf(text: Retrieved): string[] {
  if (Array.isArray(text)) return text;
  return text.trim().split(
    text.trim().includes("\n") ? /\s*\n\s*/ : /(?<=[.!?])(?<!^\d+\.)\s+|(?<=[。！？])(?!$)/,
  );
}

/** One to a line, so that a part cannot pose as two. */
function numbered(parts: string[]): string {
  return parts.map((part, index) => `${index + 1}. ${part.replace(/\s*\n\s*/g, " ")}`).join("\n");
}

/** The grader answers with the numbers of some of the parts, under `key`. */
function picking(key: string, parts: string[]): Omit<Inquiry<Marked[]>, "task" | "data"> {
  return {
    form: `"reason": "one or two sentences", "${key}": [the numbers that you pick, if any]`,
    read({ [key]: picked }) {
      if (!Array.isArray(picked)) return undefined;
      const numbers = new Set(picked.map(unquoted));
      const marked = parts.map((text, index) => ({ text, holds: numbers.delete(index + 1) }));
      if (numbers.size > 0) throw new NoVerdict(`a number that is not from 1 to ${parts.length}`);
      return marked;
    },
    gist: (marked) => marked.map(({ holds }) => holds).join(),
    wanted: `list under "${key}"`,
  };
}

function shareOf(marked: Marked[], threshold: number, noun: string, property: string): Judgement {
  const lacking = marked.filter(({ holds }) => !holds).map(({ text }) => quote(text));
  const holding = marked.length - lacking.length;
  const examples = lacking.length > 0 ? `; not ${lacking.slice(0, 3).join(", ")}` : "";
  const score = holding / marked.length;
  const message = `${property}: ${holding} of ${count(marked.length, noun)}${examples}`;
  return { passed: reaches(score, threshold), score, message };
}

export function answerRelevanceChecker(settings: Settings & { embedding_provider?: Provider }): Checker {
  const { threshold, provider, embedding_provider } = settings;
  return async ({ output }, context) => {
    const question = queryIn(context) ?? context.prompt;
    if (question === undefined) throw new Error('the case has no input, and no variable "query"');
    if (!output.trim()) return { passed: false, score: 0, message: "the output is empty" };
    const { score, message } = embedding_provider
      ? await likenessOfQuestions(asText(question), output, context, provider, embedding_provider)
      : await judge(
        {
          task:
            "You rate how directly and fully an output addresses a question, whether or not it is true. 0 means that it is about something else or evades the question, and 1 means that it answers all of it and nothing else.",
          form: '"reason": "one or two sentences", "score": a number from 0 to 1',
          data: { question, output },
          read(found) {
            if (found.score === undefined) return undefined;
            const score = unquoted(found.score);
            if (typeof score !== "number" || score < 0 || score > 1) {
              throw new NoVerdict(
                "a score that is not from 0 to 1",
              );
            }
            return { score, message: reasonIn(found) };
          },
          gist: ({ score }) => score,
          wanted: '"score"',
        },
        context,
        provider,
      );
    return { passed: reaches(score, threshold), score, message };
  };
}

/** The grader guesses the question from the output alone, and the guesses are compared with the real one. */
async function likenessOfQuestions(
  question: string,
  output: string,
  context: GradingContext,
  grader: Provider | undefined,
  embedder: Provider,
): Promise<{ score: number; message: string }> {
  const guesses = await judge(
    {
      task:
        "You are shown an output that answers a question. Write three questions that it would answer best, in its language.",
      form: '"questions": ["three questions"]',
      data: { output },
      read({ questions }) {
        const isText = (one: Json): one is string => typeof one === "string" && one.trim() !== "";
        return Array.isArray(questions) && questions.length > 0 && questions.every(isText) ? questions : undefined;
      },
      gist: (questions) => questions.join(),
      wanted: 'list of "questions"',
    },
    context,
    grader,
  );
  const scores = await similarities(question, guesses, context, embedder);
  const mean = scores.reduce((sum, score) => sum + score) / scores.length;
  return { score: Math.min(1, Math.max(0, mean)), message: `the output answers ${guesses.map(quote).join(", ")}` };
}
