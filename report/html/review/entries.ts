import { isEcho, messagesIn } from "../../../base/model/calls.ts";
import type { Sample, Step, TurnRecord } from "../../../base/model/sample.ts";
import { answerStep } from "../../../change/first_difference.ts";

/** One thing that was said or done. */
export interface Entry {
  step: Step;
  /** Its index in the trace, if the trace has it. */
  index?: number;
  /** Set on the reply that ends a turn, from 0. A sample without turns has one. */
  answers?: number;
  /** The model that speaks from here on, in place of another. */
  handed_to?: string;
}

/** A sample as a conversation: its trace, with the words of each turn where that lacks them. */
export function entriesOf({ trace, output, turns }: Sample): Entry[] {
  const whole: TurnRecord = { output, steps: [0, trace?.length ?? 0] };
  let start = 0;
  const entries = (turns ?? [whole]).flatMap(({ input, output, steps }, turn) => {
    const said = messagesIn(input, "user").map((input): Step => ({ type: "user", input }));
    const from = start;
    start = steps?.[1] ?? from + said.length;
    const own = trace?.slice(from, start) ?? said;
    const entries = own.map((step, i): Entry => ({ step, index: trace && from + i }));
    if (output === undefined) return entries;
    const answer = answerStep({ trace: own, output });
    entries[answer] = { ...entries[answer] ?? { step: { type: "final", output } }, answers: turn };
    return entries;
  });
  // A model step with no words only asked for a tool.
  return withHandOffs(entries).filter(({ step, index, answers, handed_to }) =>
    step.type === "model" ? step.output || answers !== undefined || handed_to : !(index && isEcho(trace!, index))
  );
}

/** Like `openai / gpt-6-luna`. */
export function speakerOf({ provider, model }: Pick<Step, "provider" | "model">): string {
  return [provider, model].filter(Boolean).join(" / ");
}

function withHandOffs(entries: Entry[]): Entry[] {
  let speaker = "";
  return entries.map((entry) => {
    const [before, now] = [speaker, speakerOf(entry.step)];
    speaker = now || before;
    return before && now && now !== before ? { ...entry, handed_to: now } : entry;
  });
}
