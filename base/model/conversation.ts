import { asText, type Json, type JsonObject } from "./json.ts";
import type { Message, Provider } from "./provider.ts";

/** How a case goes on over several turns: first its script, and then its simulated user. */
export interface Conversation {
  /** The script. It is empty where the simulated user speaks first. */
  turns: ScriptedTurn[];
  /** Who goes on when the script is over. */
  user?: SimulatedUser;
  /** What counts as said before the first turn. */
  history?: Message[];
  /** The target's prompt, and the output that is graded, each spell the whole conversation. */
  as_transcript?: true;
}

/** What the user says in one turn. One without `input` fills the target's prompt from variables of its own. */
export interface ScriptedTurn {
  /** The user's words. */
  input?: Json;
  /** In place of the case's. */
  variables?: JsonObject;
  /** In place of the case's. */
  prefix?: string;
  /** In place of the case's. */
  suffix?: string;
  /** Its own part of those three. The rest is shared with other cases. */
  own?: { variables: JsonObject; prefix?: string; suffix?: string; transformed?: true };
}

/** A person whom a model plays. */
export interface SimulatedUser {
  /** Who they are and what they want. */
  persona: string;
  /** The most turns of the whole conversation, the scripted ones included. */
  max_turns: number;
  /** The model that plays them. */
  simulator: Provider;
}

/** The most times that one sample asks the target. */
export function mostTurns(conversation: Conversation | undefined): number {
  return conversation?.user?.max_turns ?? conversation?.turns.length ?? 1;
}

/**
 * A conversation's own part of what is asked. That leaves out what its turns share with other cases, and a simulator's
 * price, key and time limit.
 */
export function askedIn({ user, turns, ...rest }: Conversation): object {
  const script = { ...rest, turns: turns.map((turn) => turn.own ?? turn) };
  if (!user) return script;
  const { price: _, api_key_env: _key, header_env: _headers, timeout_ms: _limit, ...simulator } = user.simulator;
  return { ...script, user: { ...user, simulator } };
}

/** The script and the persona as one text, by which a case without an id is known. */
export function wordsOfUser({ turns, user }: Conversation): string {
  const said = turns.map(({ input, own }) => asText(input ?? Object.values(own?.variables ?? {})));
  return [...said, ...user ? [user.persona] : []].join("\n");
}
