import { diffArrays } from "diff/lib/diff/array.js";

/** A stretch of text that both sides have, or only one. */
export interface Piece {
  kind: "same" | "removed" | "added";
  text: string;
}

/** Past these, a coarser difference is shown: diffing costs the square of the edits. */
const MAX_DIFFED_CHARACTERS = 50_000;
const MAX_EDITS = 200;

/** A word or one other character, with the space before it. Chinese and Japanese go character by character. */
const TOKEN = / ?(?:[\w\u00c0-\u1fff]+|[^])/gu;

const WORD = /[\w\u00c0-\u1fff]+|\p{L}/gu;
/** Up to the end of a sentence or a line. */
const SENTENCE = /[^]*?(?:[.!?] |[\n。]|$)/gu;

/**
 * The pieces of both texts in order. Where many words differ it goes by sentences first, so that a new paragraph does
 * not hide small edits. Time is linear in their length.
 */
export function wordDiff(before: string, after: string): Piece[] {
  if (before === after) return before ? [{ kind: "same", text: before }] : [];
  const pieces = joined(diffWords(before, after) ?? diffSentences(before, after));
  // The space before a replaced word did not change.
  for (let i = 1; i < pieces.length - 1; i++) {
    const [kept, removed, added] = pieces.slice(i - 1, i + 2);
    if (removed.kind !== "removed" || added.kind !== "added" || kept.kind !== "same") continue;
    if (removed.text[0] !== " " || added.text[0] !== " ") continue;
    [kept.text, removed.text, added.text] = [`${kept.text} `, removed.text.slice(1), added.text.slice(1)];
  }
  return joined(pieces);
}

function diffSentences(before: string, after: string): Piece[] {
  const [old, now]: string[][] = [before.match(SENTENCE) ?? [], after.match(SENTENCE) ?? []];
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS });
  if (!parts) return replaced(before, after);
  return parts.flatMap(({ added, removed, value }, i): Piece[] => {
    if (removed) return diffEditedSentences(value, parts[i + 1]?.added ? parts[i + 1].value : []);
    if (added && parts[i - 1]?.removed) return [];
    return [{ kind: added ? "added" : "same", text: value.join("") }];
  });
}

/** Each old sentence is compared with the next new one that has most of its words. */
function diffEditedSentences(old: string[], now: string[]): Piece[] {
  const pieces: Piece[] = [];
  const wordsOfNew = now.map((sentence) => new Set(sentence.match(WORD)));
  let [doneOld, doneNew] = [0, 0];
  for (const [i, sentence] of old.entries()) {
    const words = new Set(sentence.match(WORD));
    const isAlike = (others: Set<string>) => 2 * words.intersection(others).size > words.union(others).size;
    const j = wordsOfNew.findIndex((others, j) => j >= doneNew && isAlike(others));
    const edits = j >= 0 && diffWords(sentence, now[j]);
    if (!edits) continue;
    pieces.push(...replaced(old.slice(doneOld, i).join(""), now.slice(doneNew, j).join("")), ...edits);
    [doneOld, doneNew] = [i + 1, j + 1];
  }
  return [...pieces, ...replaced(old.slice(doneOld).join(""), now.slice(doneNew).join(""))];
}

/** Gives nothing where too many words differ. */
function diffWords(before: string, after: string): Piece[] | undefined {
  const [head, removed, added, tail] = replaced(before, after);
  if (removed.text.length + added.text.length > MAX_DIFFED_CHARACTERS) return undefined;
  const [old, now]: string[][] = [removed.text.match(TOKEN) ?? [], added.text.match(TOKEN) ?? []];
  // A rewrite reads better whole than as scraps between the few words that it shares by chance.
  const maxEditLength = Math.min(MAX_EDITS, Math.max(8, 0.7 * (old.length + now.length)));
  const known = new Set(old);
  const certainEdits = 2 * now.filter((token) => !known.has(token)).length + old.length - now.length;
  const parts = certainEdits > maxEditLength ? undefined : diffArrays(old, now, { maxEditLength });
  const middle = parts?.map(({ added, removed, value }): Piece => ({
    kind: added ? "added" : removed ? "removed" : "same",
    text: value.join(""),
  }));
  return middle && [head, ...middle, tail];
}

/** The words that both texts start with, all that is removed and added after them, and the words that both end with. */
function replaced(before: string, after: string): Piece[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head > 0 && before[head - 1] > " ") head--;
  let tail = 0;
  while (tail < shorter - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  while (tail > 0 && before[before.length - tail] > " ") tail--;
  return [
    { kind: "same", text: before.slice(0, head) },
    { kind: "removed", text: before.slice(head, before.length - tail) },
    { kind: "added", text: after.slice(head, after.length - tail) },
    { kind: "same", text: before.slice(before.length - tail) },
  ];
}

/** Without empty pieces, and with neighbours of one kind as one. */
function joined(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (const { kind, text } of pieces.filter(({ text }) => text)) {
    if (result.at(-1)?.kind === kind) result.at(-1)!.text += text;
    else result.push({ kind, text });
  }
  return result;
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
