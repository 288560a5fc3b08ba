import { wordsOfUser } from "../../base/model/conversation.ts";
import { asText } from "../../base/model/json.ts";
import type { Case } from "../types.ts";
import { ownInputOf } from "./form_digest.ts";

/** How alike two texts must be, from 0 to 1, for one to count as a light edit of the other. */
const LIGHT_EDIT = 0.6;

/** Past this many comparisons, only cases with the very same text are paired. */
const MAX_COMPARISONS = 1_000_000;

/**
 * Today's id of each case that an edit gave another one. An id that is made from a case's text changes with that text,
 * so such a case is found by it. One whose id was written is found only if its text is the same.
 */
export function newIdsOf(gone: Case[], added: Case[]): Map<string, string> {
  const newIds = new Map<string, string>();
  // A new column, or one that was removed, is no edit to the text.
  const [oldNames, newNames] = [gone, added].map(variableNames);
  const common = oldNames.intersection(newNames);
  const names = common.size > 0 || gone.some(({ input }) => input !== undefined) ? common : oldNames.union(newNames);
  const text = (testCase: Case): string => textOf(testCase, names);

  const free = Map.groupBy(added, text);
  const unpaired = gone.filter((testCase) => {
    const same = text(testCase) ? free.get(text(testCase))?.shift() : undefined;
    if (same) newIds.set(testCase.id, same.id);
    return !same && testCase.derived_id;
  });

  const rest = [...free.values()].flat();
  if (unpaired.length * rest.length > MAX_COMPARISONS) return newIds;
  const taken = new Set<string>();
  for (const { before, after } of lightEdits(unpaired, rest, text)) {
    if (newIds.has(before) || taken.has(after)) continue;
    newIds.set(before, after);
    taken.add(after);
  }
  return newIds;
}

/** The ids of each old and new case whose texts are alike, the most alike first. */
function lightEdits(
  gone: Case[],
  added: Case[],
  text: (testCase: Case) => string,
): { before: string; after: string }[] {
  const [old, fresh] = [gone, added].map((cases) => cases.map((one) => ({ id: one.id, pieces: piecesOf(text(one)) })));
  const edits = old.flatMap((before) =>
    fresh.map((after) => {
      const likeness = 2 * before.pieces.intersection(after.pieces).size / (before.pieces.size + after.pieces.size);
      return { before: before.id, after: after.id, likeness };
    }).filter(({ likeness }) => likeness >= LIGHT_EDIT)
  );
  return edits.sort((a, b) => b.likeness - a.likeness);
}

function variableNames(cases: Case[]): Set<string> {
  return new Set(cases.flatMap((testCase) => Object.keys(ownInputOf(testCase).variables)));
}

/** The values alone, so that renaming a variable changes nothing. */
function textOf(testCase: Case, names: Set<string>): string {
  const { input: opening, variables } = ownInputOf(testCase);
  const input = testCase.conversation ? wordsOfUser(testCase.conversation) : opening;
  const values = Object.keys(variables).filter((name) => names.has(name)).map((name) => asText(variables[name]));
  return [asText(input), ...values.sort()].join("\n").trim();
}

/** Each run of two characters in the start of a text. Sharing most of them is Dice's measure of likeness. */
function piecesOf(text: string): Set<string> {
  const start = ` ${text.slice(0, 400).toLowerCase()} `;
  return new Set(Array.from({ length: start.length - 1 }, (_, at) => start.slice(at, at + 2)));
}
