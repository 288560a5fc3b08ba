import { isObject, type Json } from "./json.ts";
import type { Message } from "./provider.ts";

/** The value, if it is a list of messages. */
export function conversationIn(value: Json | undefined): Message[] | undefined {
  const isTurn = (turn: Json): boolean => isObject(turn) && typeof turn.role === "string";
  return Array.isArray(value) && value.length > 0 && value.every(isTurn) ? value as unknown as Message[] : undefined;
}
