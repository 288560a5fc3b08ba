import { type Conversation, wordsOfUser } from "../base/model/conversation.ts";
import { fingerprint } from "../base/model/digest.ts";
import { type Diagnostic, InputError, placeOf, type Position } from "../base/model/errors.ts";
import { canonicalJson, type Json, type JsonObject } from "../base/model/json.ts";
import { clip, compareText } from "../base/model/text.ts";
import { Scrubber } from "../base/secrets/scrubber.ts";
import { MAX_PROBLEMS } from "./problems.ts";

/** A case that may have no id yet. Its other fields only tell apart cases with the same input and variables. */
export interface UnnamedCase {
  id?: string;
  derived_id?: true;
  input?: Json;
  conversation?: Conversation;
  variables: JsonObject;
  metadata?: JsonObject;
}

/** A variable that holds the expected answer. Editing one must not make the case another case. */
export const EXPECTED_ANSWER = /^expected(?![a-z])/i;

const SLUG_LENGTH = 40;

/**
 * Gives each case without an id one like `refund-after-40-days-3fa9c1d2`, which depends on no other case's position.
 * Returns warnings about exact duplicates, and throws when two written ids are equal. No id spells out a secret that
 * `scrubber` knows.
 */
export function assignIds(
  cases: UnnamedCase[],
  locate: (index: number) => Position,
  scrubber: Scrubber = new Scrubber(),
): Diagnostic[] {
  const written = new Map<string, number>();
  const derived = new Map<string, number[]>();
  const errors: Diagnostic[] = [];
  cases.forEach((testCase, index) => {
    const { id } = testCase;
    if (id === undefined) {
      const name = deriveId(testCase, scrubber);
      derived.getOrInsert(name, []).push(index);
    } else if (!written.has(id)) written.set(id, index);
    else if (errors.length < MAX_PROBLEMS) {
      const help = `give each case its own id; the first is at ${placeOf(locate(written.get(id)!))}`;
      errors.push({ ...locate(index), message: `Cannot load suite: two cases have the id "${clip(id, 80)}"`, help });
    }
  });
  if (errors.length > 0) throw new InputError(errors);

  const duplicates: [index: number, original: number][] = [];
  for (const [name, indexes] of derived) {
    const twins = indexes.map((index) => ({ index, content: indexes.length > 1 ? contentOf(cases[index]) : "" }));
    twins.sort((a, b) => compareText(a.content, b.content));
    let copy = 0;
    twins.forEach(({ index, content }, rank) => {
      let id: string;
      do id = ++copy === 1 ? name : `${name}-${copy}`; while (written.has(id));
      cases[index].id = id;
      cases[index].derived_id = true;
      if (content === twins[rank - 1]?.content) duplicates.push([index, twins[rank - 1].index]);
    });
  }
  return duplicates.slice(0, 5).map(([index, original], shown) => ({
    ...locate(index),
    message: `This case is an exact duplicate of the one at ${placeOf(locate(original))}` +
      (shown === 4 && duplicates.length > 5 ? `, and ${duplicates.length - 5} more cases are duplicates` : ""),
    help: 'each copy is run and counted: remove it, or use "repeats" to sample a case again',
  }));
}

/** An empty variable is no part of an id, so that a table can be given another column. */
export function isFilled(value: Json): boolean {
  return typeof value === "string" ? value.trim() !== "" : value !== null;
}

function deriveId({ conversation, variables, ...testCase }: UnnamedCase, scrubber: Scrubber): string {
  const input = conversation ? wordsOfUser(conversation) : testCase.input;
  const names = Object.keys(variables).filter((name) => !EXPECTED_ANSWER.test(name) && isFilled(variables[name]))
    .sort((a, b) => compareText(a.toLowerCase(), b.toLowerCase()) || compareText(a, b));
  const content = canonicalJson([input, names.map((name) => [name.toLowerCase(), variables[name]])]).normalize();
  const words = wordsIn(input ?? "") || names.map((name) => wordsIn(variables[name])).join(" ");
  const slug = scrubber.value(words).normalize().toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-/, "");
  const short = slug.length > SLUG_LENGTH ? slug.slice(0, SLUG_LENGTH + 1).replace(/-[^-]*$|[^]$/u, "") : slug;
  return `${short.replace(/-$/, "") || "case"}-${fingerprint(content).slice(0, 8)}`;
}

function wordsIn(value: Json): string {
  return (typeof value === "string" ? value : canonicalJson(value)).slice(0, SLUG_LENGTH * 3);
}

/** Metadata comes first, so that twins which it tells apart keep their order when an assertion is edited. */
function contentOf(testCase: UnnamedCase): string {
  return canonicalJson([testCase.metadata, testCase]);
}
