import { asText, type Json } from "../model/json.ts";
import { mapJson } from "../model/map_json.ts";
import type { Sample } from "../model/sample.ts";
import { PartFinder, type Wanted } from "./part_finder.ts";
import { encodedSpellings, escapedSpellings } from "./spellings.ts";

/** How each replacement starts. The name of the variable follows. */
export const REDACTED = "[redacted ";

/** How a value is known to be secret: it is sent as a credential, its name says so, or it only might be one. */
export type SecretKind = "credential" | "named" | "possible";

/** A word, a small number or a few characters: far likelier to be part of an answer than a leak. */
const HARMLESS = /^(?:[A-Za-z]{0,11}|[\d.]{0,9}|\D{0,7})$/;
const SHORTEST_SECRET = 6;
/** What is sent as a credential is removed even if it is a word, except placeholders like "ollama" and "EMPTY". */
const SHORTEST_CREDENTIAL = 7;

/** The shortest part of a secret that is removed from a message, which may have cut it off, and from an answer. */
const PART_IN_MESSAGE = 8;
const PART_IN_ANSWER = 15;

/** A URL, a JSON object or a connection string. Most of it is ordinary, and its credentials are added apart. */
const COMPOUND = /:\/\/|^\{"|^\{\s|=.+;.+=/;
/** A name like `orders-eu-1`, from which other names may differ by one character. */
const IDENTIFIER = /^[a-z]+\d{0,3}([-_.][a-z]*\d{0,3})+$/i;

interface Spelling extends Wanted {
  replacement: string;
}

/** Replaces secret values by the names of their variables. */
export class Scrubber {
  readonly #spellings = new Map<string, Spelling>();
  #inAnswers?: PartFinder<Spelling>;
  #inMessages?: PartFinder<Spelling>;

  add(name: string, secret: string, kind: SecretKind = "named"): void {
    const value = secret.trim().toWellFormed();
    if (value.length < SHORTEST_SECRET) return;
    const isHarmless = HARMLESS.test(value) && !(kind === "credential" && value.length >= SHORTEST_CREDENTIAL);
    const onlyWhole = isHarmless || COMPOUND.test(value) || (kind === "possible" && IDENTIFIER.test(value));
    const add = (text: string, spare: number): void => {
      const part = Math.min(PART_IN_ANSWER, Math.max(PART_IN_MESSAGE, text.length - spare), text.length);
      const spelling = { text, shortest: onlyWhole ? text.length : part, replacement: `${REDACTED}${name}]` };
      this.#spellings.getOrInsert(text, spelling);
    };
    // A short secret may lack one character, which takes up to two in an encoding.
    if (!isHarmless) escapedSpellings(value).forEach((text) => add(text, 1));
    encodedSpellings(value).forEach((text) => add(text, 2));
    this.#inAnswers = this.#inMessages = undefined;
    for (const credential of credentialsInHeader(value)) this.add(name, credential, "credential");
  }

  get isEmpty(): boolean {
    return this.#spellings.size === 0;
  }

  /** `value` with no secret, nor most of one, in its texts, numbers or keys. One that holds none is returned itself. */
  value<T>(value: T): T {
    if (this.isEmpty) return value;
    const finder = this.#inAnswers ??= new PartFinder([...this.#spellings.values()]);
    const scrubLeaf = (leaf: Json): Json => {
      const text = asText(leaf);
      const clean = scrub(text, finder);
      return clean === text ? leaf : clean;
    };
    return mapJson(value, scrubLeaf, (key) => scrub(key, finder));
  }

  /** `text` with no secret, nor even a short part of one. */
  message(text: string): string {
    if (this.isEmpty) return text;
    this.#inMessages ??= new PartFinder(
      Array.from(this.#spellings.values(), (one) => ({ ...one, shortest: Math.min(one.shortest, PART_IN_MESSAGE) })),
    );
    return scrub(text, this.#inMessages);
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
}

function scrub(text: string, finder: PartFinder<Spelling>): string {
  if (text.length < SHORTEST_SECRET) return text;
  let clean = "";
  let done = 0;
  for (const { wanted, start, end } of finder.find(text)) {
    if (isWordOf(wanted.text, text.slice(start, end))) continue;
    if (start >= done) clean += text.slice(done, start) + wanted.replacement;
    done = Math.max(done, end);
  }
  return clean + text.slice(done);
}

/** A secret may hold an ordinary word, as `production-8f3a` does, which answers and messages go on needing. */
function isWordOf(secret: string, part: string): boolean {
  return part !== secret && /^[a-z]{1,11}$/.test(part) && secret.split(/[^a-z\d]/i).includes(part);
}

/** What follows the scheme of an `Authorization` header, and the password that a Basic one encodes. */
function credentialsInHeader(header: string): string[] {
  const [, scheme, credential] = /^(Bearer|Basic|Token) +(.+)/i.exec(header) ?? [];
  if (!credential) return [];
  if (!/^basic$/i.test(scheme)) return [credential];
  try {
    return [credential, ...atob(credential).split(/:(.*)/s, 2).slice(1)];
  } catch {
    return [credential];
  }
}
