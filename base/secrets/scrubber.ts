import { mapJson } from "../model/map_json.ts";
import type { Sample } from "../model/sample.ts";

/** How each replacement starts. The name of the variable follows. */
export const REDACTED = "[redacted ";

/** A word, a small number or a few characters: far likelier to be part of an answer than a leak. */
const HARMLESS = /^(?:.{0,5}|[A-Za-z]{0,11}|[\d.]{0,9}|.{0,7}(?<!\d.*))$/s;

/** What is sent as a credential is removed even if it is a word, except placeholders like "ollama" and "EMPTY". */
const SHORTEST_CREDENTIAL = 7;

/** The shortest part of a secret that is removed from a message, which may have cut the secret off. */
const PART = 8;

/** Replaces secret values by the names of their variables. */
export class Scrubber {
  /** Each way that a secret may be spelt, and its replacement. */
  #spellings = new Map<string, string>();
  #parts = new Map<string, string>();
  #whole?: RegExp;
  #anyPart?: RegExp;

  add(name: string, secret: string, isCredential: boolean = false): void {
    const value = secret.trim().toWellFormed();
    const mustGo = !HARMLESS.test(value) || (isCredential && value.length >= SHORTEST_CREDENTIAL);
    if (!mustGo || this.#spellings.has(value)) return;
    const replacement = `${REDACTED}${name}]`;
    for (const spelling of spellingsOf(value)) this.#spellings.set(spelling, replacement);
    this.#whole = this.#anyPart = undefined;
    const credential = /^(?:Bearer|Basic|Token) +(.+)/i.exec(value)?.[1];
    if (credential) this.add(name, credential, true);
  }

  get isEmpty(): boolean {
    return this.#spellings.size === 0;
  }

  /** `value` with no whole secret in its texts or keys. A value that holds none is returned itself. */
  value<T>(value: T): T {
    if (this.isEmpty) return value;
    const whole = this.#whole ??= anyOf([...this.#spellings.keys()].sort((a, b) => b.length - a.length));
    const scrub = (text: string): string => text.replace(whole, (found) => this.#spellings.get(found)!);
    return mapJson(value, (leaf) => typeof leaf === "string" ? scrub(leaf) : leaf, scrub);
  }

  /** `text` with no secret, nor any part of one. */
  message(text: string): string {
    if (this.isEmpty) return text;
    const anyPart = this.#anyPart ??= this.#indexParts();
    const whole = this.value(text);
    let clean = "";
    let done = 0;
    anyPart.lastIndex = 0;
    for (let found; (found = anyPart.exec(whole));) {
      let last = found.index;
      while (this.#parts.has(whole.slice(last + 1, last + 1 + PART))) last++;
      clean += whole.slice(done, found.index) + this.#parts.get(found[0]);
      anyPart.lastIndex = done = last + PART;
    }
    return clean + whole.slice(done);
  }

  /** A sample that is safe to store. The ids by which it is found stay as they are. */
  sample(sample: Sample): Sample {
    if (this.isEmpty) return sample;
    const clean = this.value(sample);
    clean.case_id = sample.case_id;
    if (clean.error !== undefined) clean.error = this.message(clean.error);
    for (const check of clean.checks ?? []) if (check.message) check.message = this.message(check.message);
    return clean;
  }

  #indexParts(): RegExp {
    for (const [spelling, replacement] of this.#spellings) {
      for (let at = 0; at + PART <= spelling.length; at++) {
        const part = spelling.slice(at, at + PART);
        // A secret may hold an ordinary word, which messages go on needing.
        if (!/^[a-z]+$/.test(part) || !/^[a-z]{0,11}$/.test(wordAround(spelling, at))) {
          this.#parts.set(part, replacement);
        }
      }
    }
    return anyOf([...this.#parts.keys()]);
  }
}

function spellingsOf(value: string): Set<string> {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const json = escaped(value);
  const url = encodeURIComponent(value);
  return new Set([
    value,
    json,
    escaped(json),
    json.replaceAll("/", "\\/"),
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    url,
    url.replaceAll("%2F", "/"),
    url.replace(/%../g, (code) => code.toLowerCase()),
    new URLSearchParams({ "": value }).toString().slice(1),
  ]);
}

function wordAround(text: string, at: number): string {
  const reach = 12;
  return /[a-z\d]*$/i.exec(text.slice(Math.max(0, at - reach), at))![0] +
    /^[a-z\d]*/i.exec(text.slice(at, at + reach))![0];
}

function anyOf(texts: string[]): RegExp {
  return new RegExp(texts.map((text) => RegExp.escape(text)).join("|") || "(?!)", "g");
}
