import { canonicalJson } from "./json.ts";

/** SHA-256 in hex, for whatever is sealed or must not be forged. */
export async function sha256(content: string | Uint8Array<ArrayBuffer>): Promise<string> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}

/**
 * A quick 64-bit identity for content, as 16 hex digits. It tells values apart and seals nothing. Web Crypto is
 * asynchronous and `node:crypto` costs a quarter of start-up, so neither suits a call per assertion and per output.
 * Stored runs hold these values: the algorithm is part of their format.
 */
export function fingerprint(value: unknown): string {
  const text = typeof value === "string" ? value : canonicalJson(value);
  let high = 0x6a09e667 ^ text.length;
  let low = 0x3c6ef372;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    high = Math.imul(high ^ unit, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + unit | 0, 0x85ebca77);
    low ^= low >>> 13;
  }
  high = avalanche(high + low | 0);
  return hex(high) + hex(avalanche(low ^ high));
}

function avalanche(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return word ^ (word >>> 16);
}

const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function hex(word: number): string {
  return HEX_BYTES[word >>> 24] + HEX_BYTES[word >>> 16 & 255] + HEX_BYTES[word >>> 8 & 255] + HEX_BYTES[word & 255];
}
