import { conversationIn } from "../base/model/conversation_in.ts";
import { asText, type Json } from "../base/model/json.ts";
import type { Message } from "../base/model/provider.ts";
import type { Sample } from "../base/model/sample.ts";
import type { EarlierTurn } from "../suite/render_prompt.ts";
import type { Case } from "../suite/types.ts";

/** A case as a target is asked it, once. A case that is no conversation has one turn. */
export interface Turn extends Case {
  /** The conversation so far, which ends with this turn's `input`. */
  messages: Message[];
  /** The same in each turn of one sample, and in no other sample. */
  conversation_id: string;
  scope: SampleScope;
  /** Counts from 1. */
  number: number;
  earlier: EarlierTurn[];
  /** The prompt, where a script makes it. */
  made_prompt?: string;
  /** The sample that is replayed, if one is. */
  stored?: Sample;
}

/** Holds what must last through all the turns of one sample, and no longer. */
export class SampleScope {
  /** Environment variables that a program gets for this sample alone. */
  readonly variables: Record<string, string> = {};
  readonly #values = new Map<unknown, unknown>();
  readonly #closers: (() => void | Promise<void>)[] = [];

  /** The sample's value for `key`, which `create` makes the first time. */
  once<T>(key: unknown, create: () => T): T {
    return this.#values.getOrInsertComputed(key, create) as T;
  }

  /** `close` is called when the sample is over, however it ends. */
  defer(close: () => void | Promise<void>): void {
    this.#closers.push(close);
  }

  async close(): Promise<void> {
    for (const close of this.#closers.splice(0).reverse()) await close();
  }
}

/** The first turn of a sample. Without an id it only shows what would be asked, as for the key of the cache. */
export function firstTurn(testCase: Case, conversation_id: string = ""): Turn {
  const messages = messagesOf(testCase.input);
  return { ...testCase, messages, conversation_id, scope: new SampleScope(), number: 1, earlier: [] };
}

/** The case as each of its turns fills a template, as far as that is known before it runs. */
export function knownTurns(testCase: Case): Case[] {
  if (!testCase.conversation) return [testCase];
  const { turns, user } = testCase.conversation;
  return [...turns, ...user ? [{ input: "" }] : []].map((turn) => ({ ...testCase, ...turn }));
}

/** An input is a list of messages, or else one message of the user's. */
export function messagesOf(input: Json | undefined): Message[] {
  if (input === undefined) return [];
  return conversationIn(input) ?? [{ role: "user", content: asText(input) }];
}
