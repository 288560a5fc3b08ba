import { compileAssertion } from "../assertions/compile.ts";
import { parseType } from "../assertions/kinds.ts";
import type { AssertionSpec } from "../assertions/types.ts";
import { asText, type Json } from "../base/model/json.ts";
import type { Reply, Step } from "../base/model/sample.ts";
import { clip, count } from "../base/model/text.ts";
import { MAX_TURNS } from "../suite/conversation_shape.ts";
import { checkOn, type IncidentCheck } from "./check_incident.ts";
import { cannotAdd } from "./errors.ts";
import type { Incident } from "./incident.ts";
import { isAnswered } from "./recorded_stubs.ts";
import type { RecordedAnswer, RecordedTurn } from "./recorded_turns.ts";
import type { Fit } from "./suite_fit.ts";

/** How a case goes through an incident again. It has an `input` or `turns`. */
export interface Script {
  input?: Json;
  turns?: { input?: Json; assertions?: AssertionSpec[] }[];
  /** Those on the whole case. */
  assertions: AssertionSpec[];
  /** What the user said, and the calls that are to be stubbed. */
  steps: Step[];
  /** How the incident itself fares. */
  checks: IncidentCheck[];
  warnings: string[];
}

interface Wishes {
  assertions: AssertionSpec[];
  input?: string;
  turn?: number;
  stubs?: boolean;
}

/** One recorded answer of the incident, and how it fares. */
interface Replay {
  reply: RecordedAnswer;
  turns: RecordedTurn[];
  checks: IncidentCheck[];
  onTurn(number: number): AssertionSpec[];
  onCase: AssertionSpec[];
}

/** Where a run repeated the case, the script is that of the sample which fails most. */
export async function scriptOf(incident: Incident, wishes: Wishes, fit: Fit): Promise<Script> {
  const isScripted = fit.takesTurns && wishes.input === undefined;
  if (wishes.turn !== undefined && !isScripted) {
    throw cannotAdd("--turn needs a conversation, and this case would be a single question", "leave it out");
  }
  const replays = await Promise.all(incident.replies.map((reply) => replayOf(incident, reply, wishes, isScripted)));
  const failures = ({ checks }: Replay): number => checks.filter(({ passed }) => !passed).length;
  const [{ reply, turns, checks, onTurn, onCase }] = replays.sort((a, b) => failures(b) - failures(a));
  const opening = wishes.input ?? incident.input;
  const happened = turns.length > 0
    ? turns.flatMap(({ trace = [] }) => trace)
    : [{ type: "user", input: [opening ?? null, incident.variables ?? null] } as Step, ...reply.trace ?? []];
  const { steps, warnings } = wishes.stubs === false ? { steps: [], warnings: [] } : stubbable(happened, wishes, fit);
  const script = { assertions: onCase, steps, checks, warnings };
  if (turns.length === 0 || wishes.input !== undefined) return { ...script, input: opening };
  if (turns.length === 1) return { ...script, input: turns[0].input, assertions: wishes.assertions };
  if (!isScripted) {
    const used = `turns 1 to ${turns.length} in one text, without the answers`;
    warnings.push(
      `The user spoke ${reply.recorded_turns.length} times, and the input is ${used}; --input gives another`,
    );
    return { ...script, input: turns.map(({ input = "" }) => asText(input)).join("\n\n") };
  }
  if (turns.length > MAX_TURNS) {
    throw cannotAdd(`it would have ${turns.length} turns, and the limit is ${MAX_TURNS}`, "end it earlier with --turn");
  }
  const silent = turns.findIndex(({ input }) => asText(input ?? "").trim() === "");
  if (silent >= 0) throw cannotAdd(`the incident did not record the user's words in turn ${silent + 1}`, "use --input");
  const written = turns.map(({ input }, index) => ({ input, assertions: onTurn(index + 1) }));
  return { ...script, turns: written.map((turn) => turn.assertions.length > 0 ? turn : { input: turn.input }) };
}

async function replayOf(
  incident: Incident,
  reply: RecordedAnswer,
  wishes: Wishes,
  isScripted: boolean,
): Promise<Replay> {
  const { assertions: specs, turn } = wishes;
  const turns = reply.recorded_turns;
  const checksOn = (one: Partial<Reply>): Promise<IncidentCheck[]> =>
    Promise.all(specs.map((spec) => checkOn(incident, one, spec)));
  if (turn !== undefined && turn > Math.max(turns.length, 1)) {
    throw cannotAdd(`the incident has ${count(turns.length || 1, "turn")}, and so no turn ${turn}`);
  }
  if (turns.length === 0) return { reply, turns, checks: await checksOn(reply), onTurn: () => [], onCase: specs };
  if (turn !== undefined) {
    const onTurn = (number: number): AssertionSpec[] => number === turn ? specs : [];
    return { reply, turns: turns.slice(0, turn), checks: await checksOn(turns[turn - 1]), onTurn, onCase: [] };
  }

  const judged = await Promise.all(specs.map((spec) => judge(incident, reply, turns, spec, isScripted)));
  // What came after the fault adds only calls to pay for.
  const end = Math.max(...judged.map(({ lastTurn }) => lastTurn), 0) || turns.length;
  return {
    reply,
    turns: turns.slice(0, end),
    checks: judged.map(({ check }) => check),
    onTurn: () => specs.filter((_, index) => judged[index].isOnEachTurn),
    onCase: specs.filter((_, index) => !judged[index].isOnEachTurn),
  };
}

/**
 * A ban is broken in some turn, which is the last that the case needs. One on the answer goes on each turn, since on the
 * case it would see only the last answer. Any other assertion is about the whole conversation.
 */
async function judge(
  incident: Incident,
  reply: Partial<Reply>,
  turns: RecordedTurn[],
  spec: AssertionSpec,
  isScripted: boolean,
): Promise<{ check: IncidentCheck; lastTurn: number; isOnEachTurn: boolean }> {
  // The check that follows says what is wrong with one that does not compile.
  const assertion = await compileAssertion(spec).catch(() => undefined);
  const isBan = Boolean(assertion?.prohibition) && (spec.type === "tool_not_called" || parseType(spec.type).negated);
  const isOnEachTurn = isBan && isScripted && !assertion!.needs_trace;
  const inTurns = isOnEachTurn || (isBan && assertion!.needs_trace);
  for (let number = inTurns ? turns.length : 0; number > 0; number--) {
    const turn = turns[number - 1];
    if ((isOnEachTurn ? turn.output : turn.trace) === undefined) continue;
    const check = await checkOn(incident, { ...turn, unknown: undefined }, spec);
    if (check.passed) continue;
    return { check: { ...check, message: `in turn ${number}, ${check.message}` }, lastTurn: number, isOnEachTurn };
  }
  const check = await checkOn(incident, reply, spec);
  return { check, lastTurn: isBan && check.passed ? 0 : turns.length, isOnEachTurn };
}

/** Leaves out the calls that can have no stub, and says why. */
function stubbable(steps: Step[], { assertions }: Wishes, fit: Fit): Pick<Script, "steps" | "warnings"> {
  const calls = steps.filter(({ type, name }) => type === "tool" && name);
  const whyNot = (tool: string): string | undefined =>
    fit.whyNoStub(tool) ??
      (calls.some((call) => call.name === tool && isAnswered(call)) ? undefined : "the incident has no result of it");
  const called = calls.map(({ name }) => name!);
  const stubbed = called.filter((tool) => whyNot(tool) === undefined);
  // The fixed agent will call these, and in a case with stubs something must answer.
  const required = assertions.flatMap(({ type, name }) =>
    type === "tool_called" && stubbed.length > 0 ? `${name}` : []
  );
  const byReason = Map.groupBy(new Set([...called, ...required]), whyNot);
  return {
    steps: steps.filter(({ type, name }) => type === "user" || (type === "tool" && stubbed.includes(name!))),
    warnings: [...byReason].flatMap(([reason, tools]) =>
      reason ? `The case has no stub for ${clip(tools.join(", "), 200)}: ${reason}` : []
    ),
  };
}
