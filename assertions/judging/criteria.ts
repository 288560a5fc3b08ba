// Graders that hold an output to something that the suite's author wrote.
import { asText, type Json, type JsonObject } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { type Checker, outputOf, reaches } from "../kind.ts";
import type { GradingContext, Judgement } from "../types.ts";
import { judge, NoVerdict, reasonIn, unquoted } from "./judge.ts";
import { compileCustom, compileStandard, type RubricPrompt } from "./wording.ts";

interface Settings {
  value?: string;
  threshold?: number;
  provider?: Provider;
  rubric_prompt?: RubricPrompt;
}

const REASON = '"reason": "one or two sentences"';

/** What the target was asked. A case with no input has it in the prompt. */
function askedIn({ input, prompt, variables }: GradingContext): Json | undefined {
  return input ?? prompt ?? variables.query;
}

export async function rubricChecker({ value = "", threshold, provider, rubric_prompt }: Settings): Promise<Checker> {
  const [rubricFor, custom] = await Promise.all([compileStandard(value), compileCustom(rubric_prompt)]);
  return (reply, context) => {
    const rubric = rubricFor(context);
    return judge(
      {
        task: "You judge whether an output meets a rubric.",
        form: `${REASON}, "pass": true or false, "score": a number from 0 to 1`,
        data: { input: context.input, output: reply.output },
        standard: { rubric },
        names: { rubric, output: outputOf(reply) },
        custom,
        read: (found) => rubricVerdict(found, threshold),
        gist: ({ passed }) => passed,
        wanted: threshold === undefined ? '"pass" of true or false' : '"pass" or "score"',
      },
      context,
      provider,
    );
  };
}

function rubricVerdict(found: JsonObject, threshold: number | undefined): Judgement | undefined {
  const pass = unquoted(found.pass);
  if (found.pass !== undefined && typeof pass !== "boolean") return undefined;
  const hasScore = (found.score ?? null) !== null;
  if (pass === undefined && (threshold === undefined || !hasScore)) return undefined;
  const score = hasScore ? unquoted(found.score) : Number(pass);
  // A threshold over 1 shows that the rubric sets a scale of its own.
  const highest = threshold !== undefined && threshold > 1 ? Infinity : 1;
  if (typeof score !== "number" || score < 0 || score > highest) throw new NoVerdict("a score that is not from 0 to 1");
  return { passed: pass !== false && score >= (threshold ?? -Infinity), score, message: reasonIn(found) };
}

export async function closedQaChecker({ value, provider, rubric_prompt }: Settings): Promise<Checker> {
  const [criterionFor, custom] = await Promise.all([compileStandard(value!), compileCustom(rubric_prompt)]);
  return (reply, context) => {
    const [criterion, input] = [criterionFor(context), askedIn(context)];
    return judge(
      {
        task:
          "You decide whether an output, given in answer to an input, meets a criterion. Meeting a part of it is not enough.",
        form: `${REASON}, "pass": true or false`,
        data: { input, output: reply.output },
        standard: { criterion },
        names: { input: input ?? "", criteria: criterion, completion: outputOf(reply) },
        custom,
        read(found) {
          const passed = unquoted(found.pass);
          return typeof passed === "boolean" ? { passed, score: Number(passed), message: reasonIn(found) } : undefined;
        },
        readProse: (text) => /(^|\s)[YN]$/.test(text) ? { pass: text.endsWith("Y"), reason: text } : undefined,
        gist: ({ passed }) => passed,
        wanted: '"pass" of true or false',
      },
      context,
      provider,
    );
  };
}

/** By letter: the setting that scores it, and what it means. The letters are promptfoo's, for a custom prompt's sake. */
const RELATIONS = new Map([
  ["A", ["subset", "the output gives some of the reference's facts, and contradicts none"]],
  ["B", ["superset", "the output gives all of the reference's facts and more, and contradicts none"]],
  ["C", ["agree", "the output gives the same facts as the reference"]],
  ["D", ["disagree", "the output contradicts the reference, or gives none of its facts"]],
  ["E", ["differ_but_factual", "the output differs from the reference, in a way that leaves the facts the same"]],
]);

export async function factualityChecker(
  { value, factuality, provider, rubric_prompt }: Settings & { factuality: Record<string, number> },
): Promise<Checker> {
  const [referenceFor, custom] = await Promise.all([compileStandard(value!), compileCustom(rubric_prompt)]);
  const choices = Array.from(RELATIONS, ([letter, [, meaning]]) => `${letter}: ${meaning}.`).join("\n");
  return (reply, context) => {
    const [reference, input] = [referenceFor(context), askedIn(context)];
    return judge(
      {
        task:
          `You compare the facts in an output with those in a reference, which is correct. Wording and style do not count. Choose one category:\n${choices}`,
        form: `${REASON}, "category": "A", "B", "C", "D" or "E"`,
        data: { input, reference, output: reply.output },
        names: { input: input ?? "", ideal: reference, completion: outputOf(reply) },
        custom,
        read(found) {
          if (found.category === undefined) return undefined;
          const [setting] = RELATIONS.get(asText(found.category).replace(/[()\s]/g, "").toUpperCase()) ?? [];
          if (!setting) throw new NoVerdict("a category that is not from A to E");
          return {
            passed: factuality[setting] > 0,
            score: factuality[setting],
            message: `${setting}: ${reasonIn(found)}`,
          };
        },
        readProse: (text) =>
          /^(\([A-E]\)|[A-E]([.):]|$))/.test(text) ? { category: /[A-E]/.exec(text)![0], reason: text } : undefined,
        gist: ({ score }) => score,
        wanted: '"category"',
      },
      context,
      provider,
    );
  };
}

/** Scores each criterion apart, so that one does not colour another, and takes their mean. */
export async function gEvalChecker(
  { value, threshold, provider }: { value: string | string[]; threshold: number; provider?: Provider },
): Promise<Checker> {
  const criteria = await Promise.all([value].flat().map(compileStandard));
  return async (reply, context) => {
    const verdicts = await Promise.all(
      criteria.map((criterionFor) => criterionFor(context)).map((criterion) =>
        judge(
          {
            task:
              "You rate how well an output, given in answer to an input, meets a criterion. First write the steps by which to check that criterion, then follow them. 0 means not at all, and 10 means fully.",
            form: `"steps": ["two to four short steps"], ${REASON}, "score": a whole number from 0 to 10`,
            data: { input: askedIn(context), output: reply.output },
            standard: { criterion },
            read(found) {
              if (found.score === undefined) return undefined;
              const score = unquoted(found.score);
              // A fraction under 1 is a mark out of 1.
              const isOnScale = typeof score === "number" && (score === 0 || (score >= 1 && score <= 10));
              if (!isOnScale) throw new NoVerdict("a score that is not out of 10");
              return { score: score / 10, reason: reasonIn(found) };
            },
            gist: ({ score }) => score,
            wanted: '"score"',
          },
          context,
          provider,
        )
      ),
    );
    const score = verdicts.reduce((sum, { score }) => sum + score, 0) / verdicts.length;
    return { passed: reaches(score, threshold), score, message: verdicts.map(({ reason }) => reason).join(" ") };
  };
}
