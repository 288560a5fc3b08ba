import { canonicalJson } from "./json.ts";
import { borrowUtf8 } from "./utf8.ts";

const encoder = new TextEncoder();

/** SHA-256 in hex, for whatever is sealed or must not be forged. */
export async function sha256(content: string | Uint8Array<ArrayBuffer>): Promise<string> {
  const bytes = typeof content === "string" ? encoder.encode(content) : content;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}

/**
 * A quick 64-bit identity for content, as 16 hex digits. It tells values apart and seals nothing. Web Crypto is
 * asynchronous and `node:crypto` is slow to load, so neither suits a call per assertion and per output.
 * Stored runs hold these values: the algorithm is part of their format.
 */
export function fingerprint(value: unknown): string {
  return fingerprintOfBytes(borrowUtf8(typeof value === "string" ? value : canonicalJson(value)));
}

/** The `fingerprint` of the text that these bytes spell. */
export function fingerprintOfBytes(bytes: Uint8Array): string {
  const { length } = bytes;
  let high = 0x6a09e667 ^ length;
  let low = 0x3c6ef372;
  for (let at = 0; at < length; at += 4) {
    let word = 0;
    if (at + 4 <= length) word = bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24;
    else for (let i = at; i < length; i++) word = word << 8 | bytes[i];
    high = Math.imul(high ^ word, 0x9e3779b1);
    high ^= high >>> 15;
    // A product carries low bits upwards only, so this half takes the word the other way round.
    low = Math.imul(low + (word << 16 | word >>> 16) | 0, 0x85ebca77);
    low ^= low >>> 13;
  }
  high = avalanche(high + low | 0);
  return hex(high, avalanche(low ^ high));
}

function avalanche(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return word ^ (word >>> 16);
}

const DIGITS = Array.from("0123456789abcdef", (digit) => digit.charCodeAt(0));

/** Made in one piece: joined texts keep their parts, and a run keeps several of these for each case. */
function hex(high: number, low: number): string {
  const codes = new Array<number>(16);
  for (let at = 0; at < 8; at++) {
    codes[at] = DIGITS[high >>> 28 - 4 * at & 15];
    codes[at + 8] = DIGITS[low >>> 28 - 4 * at & 15];
  }
  return String.fromCharCode(...codes);
}
