import { compileTemplate, TemplateError } from "../base/lang/template.ts";
import { conversationIn } from "../base/model/conversation_in.ts";
import type { Conversation, SimulatedUser } from "../base/model/conversation.ts";
import { messageOf } from "../base/model/errors.ts";
import type { Json } from "../base/model/json.ts";
import { suggest } from "../base/model/nearest.ts";
import type { Provider } from "../base/model/provider.ts";
import { count } from "../base/model/text.ts";
import { DEFAULT_MAX_TURNS, MAX_TURNS } from "./conversation_shape.ts";
import type { Part } from "./part.ts";
import type { Problems } from "./problems.ts";
import { templateValues } from "./render_prompt.ts";
import type { Case } from "./types.ts";

type PartOf = (index: number) => Part;

/** Gives its conversation to each case that has `turns` or a `user`. Their shapes have been checked. */
export function addConversations(cases: Case[], partOf: PartOf, simulator: Part, problems: Problems): void {
  cases.forEach((testCase, index) => {
    const part = partOf(index);
    if (!part.get("turns").value && !part.get("user").value) return;
    testCase.conversation = problems.attempt(() => readConversation(part, simulator.value as Provider | undefined));
    testCase.input = testCase.conversation?.turns[0]?.input;
  });
}

/** Fills each persona from its case's variables, once the case has them all. */
export async function fillPersonas(cases: Case[], partOf: PartOf, problems: Problems): Promise<void> {
  for (const [index, testCase] of cases.entries()) {
    if (!testCase.conversation?.user) continue;
    await fillPersona(testCase, partOf(index).get("user").get("persona")).catch(problems.record);
  }
}

/** With a `user`, an `input` is a script of one turn. */
function readConversation(part: Part, simulator: Provider | undefined): Conversation {
  const [script, opening] = [part.get("turns"), part.get("input")];
  const hasOpening = opening.value !== undefined && opening.value !== null;
  if (script.value && hasOpening) {
    opening.fail('this case has both "input" and "turns"', "make that input the first turn", "key");
  }
  const written = hasOpening ? [part] : script.items();
  written[MAX_TURNS]?.fail(
    `this conversation has ${count(written.length, "turn")}, and the limit is ${MAX_TURNS}`,
    "split it into several cases",
  );
  const turns = written.map((turn) => ({ input: inputOf(turn) }));
  return part.get("user").value ? { turns, user: userOf(part.get("user"), turns.length, simulator) } : { turns };
}

function inputOf(turn: Part): Json {
  const part = turn.get("input");
  const input = part.value as Json | undefined ?? "";
  const isEmpty = typeof input === "string" ? input.trim() === "" : Array.isArray(input) && input.length === 0;
  if (isEmpty) turn.fail("this turn has no input", 'write what the user says, like "input: Yes, please."');
  if ((conversationIn(input)?.at(-1)?.role ?? "user") !== "user") {
    part.fail("these messages do not end with the user's, so there is nothing to answer", "add one");
  }
  return input;
}

function userOf(part: Part, scripted: number, simulator: Provider | undefined): SimulatedUser {
  const { persona, max_turns = DEFAULT_MAX_TURNS } = part.value as SimulatedUser;
  if (!simulator) {
    const help = 'add one, like "simulator: { type: openai, model: gpt-6-luna }"';
    part.fail('a model has to play this user, and the suite has no "simulator"', help, "key");
  }
  if (max_turns <= scripted) {
    part.fail(
      `this user would never speak: the conversation ends after ${count(max_turns, "turn")}, which the case writes out`,
      `set "max_turns" to more than ${scripted}`,
    );
  }
  return { persona, max_turns, simulator };
}

async function fillPersona(testCase: Case, persona: Part): Promise<void> {
  const user = testCase.conversation!.user!;
  try {
    const template = await compileTemplate(user.persona);
    const values = templateValues(testCase);
    const [missing] = template.missing(values);
    if (missing !== undefined) {
      const help = suggest(missing, Object.keys(testCase.variables));
      persona.fail(`the persona uses "${missing}", for which this case has no value`, help);
    }
    user.persona = template.render(values);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    persona.fail(`the persona is not a valid template: ${messageOf(error)}`);
  }
}
