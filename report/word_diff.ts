import { diffArrays } from "diff/lib/diff/array.js";

/** A stretch of text that both sides have, or only one. */
interface Piece {
  kind: "same" | "removed" | "added";
  text: string;
}

/** Past these, the differing part is shown as replaced whole: diffing costs the square of the edits. */
const MAX_DIFFED_CHARACTERS = 50_000;
const MAX_EDITS = 200;

/** A word or one other character, with the space before it. Chinese and Japanese go character by character. */
const TOKEN = / ?(?:[\w\u00c0-\u1fff]+|[^])/gu;

/** The pieces of both texts in order. Time is linear in their length. */
export function wordDiff(before: string, after: string): Piece[] {
  if (before === after) return before ? [{ kind: "same", text: before }] : [];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head > 0 && before[head - 1] > " ") head--;
  let tail = 0;
  while (tail < shorter - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  while (tail > 0 && before[before.length - tail] > " ") tail--;
  const pieces: Piece[] = [
    { kind: "same", text: before.slice(0, head) },
    ...diffTokens(before.slice(head, before.length - tail), after.slice(head, after.length - tail)),
    { kind: "same", text: before.slice(before.length - tail) },
  ];
  // The space before a replaced word did not change.
  for (let i = 1; i < pieces.length - 1; i++) {
    const [kept, removed, added] = pieces.slice(i - 1, i + 2);
    if (removed.kind !== "removed" || added.kind !== "added" || kept.kind !== "same") continue;
    if (removed.text[0] !== " " || added.text[0] !== " ") continue;
    [kept.text, removed.text, added.text] = [`${kept.text} `, removed.text.slice(1), added.text.slice(1)];
  }
  return pieces.filter((piece) => piece.text);
}

function diffTokens(before: string, after: string): Piece[] {
  const replaced: Piece[] = [{ kind: "removed", text: before }, { kind: "added", text: after }];
  if (before.length + after.length > MAX_DIFFED_CHARACTERS) return replaced;
  const [old, now]: string[][] = [before.match(TOKEN) ?? [], after.match(TOKEN) ?? []];
  // A rewrite reads better whole than as scraps between the few words that it shares by chance.
  const maxEditLength = Math.min(MAX_EDITS, Math.max(8, 0.7 * (old.length + now.length)));
  const known = new Set(old);
  const certainEdits = 2 * now.filter((token) => !known.has(token)).length + old.length - now.length;
  const parts = certainEdits > maxEditLength ? undefined : diffArrays(old, now, { maxEditLength });
  return parts?.map(({ added, removed, value }) => ({
    kind: added ? "added" : removed ? "removed" : "same",
    text: value.join(""),
  })) ?? replaced;
}

/** Shortens unchanged stretches to `context` characters beside each change, and changed ones to `width`. */
export function abridge(pieces: Piece[], context: number, width: number): Piece[] {
  return pieces.map(({ kind, text }, i) => {
    const head = kind !== "same" ? width : i > 0 || pieces.length === 1 ? context : 0;
    const tail = kind === "same" && i < pieces.length - 1 ? context : 0;
    if (text.length <= head + tail + 10) return { kind, text };
    return { kind, text: `${text.slice(0, head)}…${text.slice(text.length - tail)}`.toWellFormed() };
  });
}
