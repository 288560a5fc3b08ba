import { messagesIn } from "../base/model/calls.ts";
import { asText } from "../base/model/json.ts";
import type { Sample, Step } from "../base/model/sample.ts";

/** One message that the user wrote or was sent. */
export interface Utterance {
  role: "user" | "assistant";
  text: string;
}

/** A sample as its user saw it: their words and the answers, with none of the steps between. */
export function dialogueOf({ turns, trace = [], record, output }: Sample): Utterance[] {
  const asked = (input: Step["input"]) => messagesIn(input, "user").map((words) => said("user", words));
  if (turns) return turns.flatMap(({ input, output }) => [...asked(input), ...answered(output)]);
  const dialogue: Utterance[] = [];
  let answer: Step["output"];
  for (const step of trace) {
    if (step.type === "user") {
      dialogue.push(...answered(answer), said("user", step.input));
      answer = undefined;
    } else if (step.type !== "tool") answer = step.output || answer;
  }
  if (dialogue.length === 0) return [...asked(record?.input), ...answered(output)];
  // Where the user had the last word, the output is the answer before it.
  const isTold = trace.findLast(({ type }) => type !== "final")!.type === "user" &&
    dialogue.findLast(({ role }) => role === "assistant")?.text === output;
  return isTold ? dialogue : [...dialogue, ...answered(output)];
}

function answered(output: Step["output"]): Utterance[] {
  return output === undefined ? [] : [said("assistant", output)];
}

function said(role: Utterance["role"], words: unknown): Utterance {
  return { role, text: asText(words) };
}
