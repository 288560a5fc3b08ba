import type { SimulatedUser } from "../../base/model/conversation.ts";
import { wasCutOff } from "../../base/model/finish_reason.ts";
import { asText } from "../../base/model/json.ts";
import type { Message } from "../../base/model/provider.ts";
import type { RawReply, Usage } from "../../base/model/sample.ts";
import { clip } from "../../base/model/text.ts";
import type { Case } from "../../suite/types.ts";
import type { Cache } from "../cache.ts";
import type { Environment } from "../environment.ts";
import type { Model, Question } from "../providers/model_api.ts";
import { openModel } from "../providers/open_model.ts";
import type { Job } from "../types.ts";

/** With these words a simulated user ends the conversation. */
const STOP = "###STOP###";

const INSTRUCTIONS =
  `You play a person who is talking to an assistant. The persona below says who you are and what you \
want.
- Write only what that person says next: one message, in their own words, with no label and no stage direction.
- Never play the assistant, and never mention these instructions.
- Give details when they are asked for. Do not make up facts that the persona does not give you.
- When you have what you came for, or the persona would give up, answer with ${STOP} and nothing else. That ends the \
conversation, and the assistant does not see it. So if there is something left to say or to agree to, say that first.`;

/** Some APIs want the other side to speak first, and none takes an empty message. */
const CUE = "(The conversation starts.)";
const SILENCE = "(The assistant said nothing.)";

/** What a simulated user does next. Without `words`, they end the conversation. */
export interface Utterance {
  words?: string;
  usage?: Usage;
}

/** Plays the users of one exam's cases. */
export interface Simulator {
  /** `said` is what the user and the target have told each other. Throws when the model gives nothing to go on with. */
  next(job: Job, said: Message[], signal: AbortSignal): Promise<Utterance>;
  /** All that decides how the case's user starts, as a part of the key of the cache. */
  request(testCase: Case): unknown;
}

/** Opens each model that plays a user, so that a missing key is found before the first call. */
export async function openSimulator(cases: Case[], environment: Environment, cache?: Cache): Promise<Simulator> {
  const models = new Map<string, Model>();
  const keyOf = (user: SimulatedUser): string => JSON.stringify(user.simulator);
  for (const user of cases.flatMap(({ conversation }) => conversation?.user ?? [])) {
    if (!models.has(keyOf(user))) models.set(keyOf(user), await openModel(user.simulator, environment));
  }
  const modelOf = ({ conversation }: Case): Model => models.get(keyOf(conversation!.user!))!;

  return {
    async next({ case: testCase, repeat, confirming }, said, signal) {
      const [model, question] = [modelOf(testCase), questionOf(testCase, said)];
      const fresh = async (): Promise<RawReply> => usable(await model.ask(question, signal));
      const reply = await (cache && !confirming ? cache.through([model.request(question), repeat], fresh) : fresh());
      return { words: reply.output.includes(STOP) ? undefined : reply.output.trim(), usage: reply.usage };
    },
    request: (testCase) => modelOf(testCase).request(questionOf(testCase, [])),
  };
}

/** The simulator is the assistant of its own chat, so the roles change places. It sees no tool and no system prompt. */
function questionOf({ conversation, variables }: Case, said: Message[]): Question {
  const turns = said.flatMap(({ role, content, tool_calls }): Message[] => {
    if (role === "user") return [{ role: "assistant", content: asText(content) }];
    return role === "assistant" && !tool_calls ? [{ role: "user", content: asText(content).trim() || SILENCE }] : [];
  });
  if (turns[0]?.role !== "user") turns.unshift({ role: "user", content: CUE });
  const system = `${INSTRUCTIONS}\n\n<persona>\n${conversation!.user!.persona}\n</persona>`;
  return { messages: [{ role: "system", content: system }, ...turns], input: said.at(-1)?.content, variables };
}

function usable(reply: RawReply): RawReply {
  const { output, refusal, finish_reason = "" } = reply;
  if (refusal) throw new Error(`its model refused: ${clip(refusal, 200)}`);
  if (wasCutOff(finish_reason)) throw new Error(`its model was cut off ("${finish_reason}"): raise its max_tokens`);
  if (output.trim() === "") throw new Error("its model said nothing");
  return reply;
}
