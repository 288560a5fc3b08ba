// What a blind review sets side by side. Nothing here may treat the baseline and the candidate differently.
import type { CaseEvidence, CaseText } from "../base/model/run.ts";
import { dialogueOf, type Utterance } from "./dialogue.ts";

/** Two different answers to one case. */
export interface BlindPair {
  /** The case's own text. It has no input where the dialogues say it. */
  given: CaseText;
  /** How both dialogues start. */
  opening: Utterance[];
  /** The rest of each. */
  sides: Utterance[][];
}

/** Of each side, an answer that the other never gave, where it has one. Absent if both gave the same answers. */
export function blindPair(evidence: CaseEvidence[]): BlindPair | undefined {
  const dialogues = evidence.map(({ samples }) =>
    samples.filter(({ error, output }) => error === undefined && output !== undefined).map(dialogueOf)
  );
  const isAsked = ({ role }: Utterance) => role === "user";
  const { input, variables } = evidence[0];
  const hasOneQuestion = input !== undefined && dialogues.flat().every((one) => one.filter(isAsked).length <= 1);
  const answers = dialogues.map((all) =>
    Map.groupBy(all.map((one) => hasOneQuestion ? one.slice(-1) : one), (one) => JSON.stringify(one))
  );
  const own = answers.map((mine, side) => [...mine].filter(([text]) => !answers[1 - side].has(text)));
  if (answers.some(({ size }) => size === 0) || own.every(({ length }) => length === 0)) return undefined;

  const [a, b] = answers.map((all, side) => commonest(own[side].length > 0 ? own[side] : [...all]));
  let shared = 0;
  const most = Math.min(a.length, b.length) - 1;
  while (shared < most && a[shared].role === b[shared].role && a[shared].text === b[shared].text) shared++;
  return {
    given: { input: hasOneQuestion ? input : undefined, variables },
    opening: a.slice(0, shared),
    sides: [a.slice(shared), b.slice(shared)],
  };
}

function commonest(groups: [string, Utterance[][]][]): Utterance[] {
  return groups.map(([, alike]) => alike).reduce((best, alike) => alike.length > best.length ? alike : best)[0];
}
