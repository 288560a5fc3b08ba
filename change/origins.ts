import { isLongInteger, type Json } from "../base/model/json.ts";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = String.raw`[[\p{L}\p{M}\p{N}_]--[${UNSPACED}]]+`;

/**
 * Words stay joined by `.`, `-`, `+` and `@`, so that `bob@shop.test` is not found in `jim.bob@shop.test`, and by the
 * commas of `1,200`. Scripts that are written without spaces have a token for each character.
 */
const TOKEN = new RegExp(String.raw`${WORD}(?:(?:[.\-+@]|(?<=\d),(?=\d{3}\b))${WORD})*|[${UNSPACED}]`, "gv");

/** One message or result: where it came from, and its tokens between spaces. */
interface Source {
  origin: string;
  tokens: string;
}

/** All that a model has been told so far, indexed by token so that a long trace is not searched again and again. */
export class Origins {
  readonly #sourcesByToken = new Map<string, Map<string, Source[]>>();

  /** `origin` is `user`, `system` or `tool:NAME`. */
  add(origin: string, content: Json): void {
    const texts = Array.from(textsIn(content), tokensOf);
    const source = { origin, tokens: texts.map((tokens) => ` ${tokens.join(" ")} `).join("|") };
    for (const token of new Set(texts.flat())) {
      this.#sourcesByToken.getOrInsertComputed(token, () => new Map()).getOrInsert(origin, []).push(source);
    }
  }

  /** Where the value has appeared as whole tokens, in any letter case. */
  of(value: Json): string[] {
    const tokens = Array.from(textsIn(value), tokensOf).flat();
    if (tokens.length === 0) return [];
    const phrase = ` ${tokens.join(" ")} `;
    const longest = tokens.reduce((best, token) => token.length > best.length ? token : best);
    const origins: string[] = [];
    for (const [origin, sources] of this.#sourcesByToken.get(longest) ?? []) {
      if (tokens.length === 1 || sources.some((source) => source.tokens.includes(phrase))) origins.push(origin);
    }
    return origins.sort();
  }
}

/** Keys count too, since results often list things by their ids. */
function* textsIn(value: Json): Generator<string> {
  if (isLongInteger(value)) yield value.rawJSON;
  else if (typeof value !== "object" || value === null) yield String(value);
  else {
    for (const [key, member] of Object.entries(value)) {
      if (!Array.isArray(value)) yield key;
      yield* textsIn(member);
    }
  }
}

function tokensOf(text: string): string[] {
  return (text.normalize().toLowerCase().match(TOKEN) ?? []).map(plainNumber);
}

/** `1,200.50` is the number 1200.5. */
function plainNumber(token: string): string {
  if (!/^\d[\d,]*(\.\d+)?$/.test(token)) return token;
  const digits = token.replaceAll(",", "");
  return digits.includes(".") ? digits.replace(/\.?0*$/, "") : digits;
}
