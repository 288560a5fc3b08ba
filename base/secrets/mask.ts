import { asText, isLongInteger, type Json, nestsTooDeep, tryExact } from "../model/json.ts";
import { mapJson } from "../model/map_json.ts";
import { knownTokensIn } from "./known_tokens.ts";
import { isSecretName } from "./names.ts";

/** A kind of private text, and what stands in for its n-th value. Stand-ins keep the form, so the case stays lifelike. */
interface Kind {
  name: string;
  pattern: RegExp;
  standIn(n: number): string;
  /** `name` is what the pattern captured first. */
  accepts?(text: string, name: string): boolean;
}

export const SECRET = "secret";
const secret = (pattern: RegExp, accepts?: Kind["accepts"]): Kind => ({
  name: SECRET,
  pattern,
  accepts,
  standIn: (n) => `MASKED_SECRET_${n}`,
});

/** In what people write, these words alone are a hint, a ticket and a person. */
const EVERYDAY_WORD = /^(key|pass|pat)$/i;
const namesSecret = (name: string): boolean => isSecretName(name) && !EVERYDAY_WORD.test(name);
const followsSecretName: Kind["accepts"] = (_text, name) => namesSecret(name);
const NAME = String.raw`((?:(?:api|access|private|secret) )?[\w-]{1,60})`;

// Every repeat is bounded or starts at a boundary, so that no input makes a search slow.
const KINDS: Kind[] = [
  // Keys and tokens that were cut short, or that secretlint has no rule for.
  secret(/-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/g),
  secret(/(?<![\w-])(?:(?:[sprk]k[-_]|gh[pousr]_|AIza)[\w-]{12,}|eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*)/g),
  // After "Bearer", in a URL, after "password:", and after "my password is".
  secret(/(?<=\b(?:Bearer|Basic) )(?=[a-z]{0,99}[\d_=.-])[\w.~+/=-]{11,}[\w=]/gi),
  secret(/(?<=:\/\/[^\s/:@]{0,99}:)[^\s/@]+(?=@)/g),
  secret(
    new RegExp(String.raw`(?<=${NAME}\\?["']? ?[:=] ?\\?["']?)(?!Bearer|Basic)[^\s"'\\,;&]{3,999}[^\s"'\\,;&.]`, "gi"),
    followsSecretName,
  ),
  secret(
    new RegExp(String.raw`(?<=${NAME} is ["']?)(?=[a-z]{0,99}[\d_@#$%*])[^\s"',;]{3,999}[^\s"',;.]`, "gi"),
    followsSecretName,
  ),
  {
    name: "email address",
    pattern: /(?<![\p{L}\d._%+-])[\p{L}\d._%+-]{1,64}@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){0,8}\.\p{L}{2,24}/gu,
    standIn: (n) => `person${n}@example.com`,
  },
  {
    name: "bank account",
    pattern: /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?\b/g,
    accepts: (text) => /\d{4} ?\d{4}/.test(text),
    standIn: (n) => `MASKED_IBAN_${n}`,
  },
  {
    name: "card number",
    pattern: /(?<![\w-])[2-6]\d{3}(?:\d{9,15}|([ -])\d{4}\1\d{4}\1\d{4}|([ -])\d{6}\2\d{4,5})(?![\w-])/g,
    accepts: (text) => /\D/.test(text) || passesLuhn(text),
    standIn: (n) => `XXXX-XXXX-XXXX-${padded(n, 4)}`,
  },
  {
    name: "social security number",
    pattern: /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/g,
    standIn: (n) => `000-00-${padded(n, 4)}`,
  },
  {
    name: "phone number",
    pattern:
      /(?<![\w-])(?:\+\d(?:[ .()-]{0,2}\d){7,14}|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|0\d{1,4}(?:[ .]\d{2,8}){1,4})(?![\w-])/g,
    accepts: (text) => text.replace(/\D/g, "").length >= (text[0] === "+" ? 8 : 10),
    standIn: (n) => `+1-202-555-01${padded(n, 2)}`,
  },
  {
    name: "IP address",
    pattern: /(?<![\w.])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\w|\.\d)/g,
    standIn: (n) => `192.0.2.${n}`,
  },
];

/** Private values that were found, each with its kind and its stand-in. */
export type Masks = Map<string, { kind: string; standIn: string }>;

/** Finds obvious personal data and secrets in any JSON value. Names and street addresses are not obvious. */
export async function findPrivate(value: unknown): Promise<Masks> {
  const masks: Masks = new Map();
  const counts = new Map<string, number>();
  const add = (text: string, { name, standIn }: Kind): void => {
    if (masks.has(text)) return;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    masks.set(text, { kind: name, standIn: standIn(counts.get(name)!) });
  };
  const fields = fieldsOf(value);
  const tokens = await knownTokensIn(fields.map(([, text]) => text).join("\n"));
  for (const token of tokens) add(token, KINDS[0]);
  for (const [name, text] of fields) {
    if (namesSecret(name) && text.length > 3) add(text, KINDS[0]);
    let rest = text;
    for (const kind of KINDS) rest = takeOut(kind, rest, (found) => add(found, kind));
  }
  return masks;
}

/** The text without the values of this kind, so that no later kind takes a part of one. */
function takeOut({ pattern, accepts }: Kind, text: string, onFound: (found: string) => void): string {
  let rest = "";
  let done = 0;
  for (let match; (match = pattern.exec(text));) {
    if (accepts && !accepts(match[0], match[1])) {
      // A match that is turned down may hold one that is not, as `url=https://a.test?token=abcd` does.
      pattern.lastIndex = match.index + 1;
      continue;
    }
    onFound(match[0]);
    rest += `${text.slice(done, match.index)}\n`;
    done = pattern.lastIndex;
  }
  return rest + text.slice(done);
}

/** Each text, number and key in a JSON value, after the name of its field. */
function fieldsOf(value: unknown, name: string = ""): [name: string, text: string][] {
  if (!namesSecret(name)) value = spelledIn(value) ?? value;
  if (typeof value === "string" || typeof value === "number" || isLongInteger(value)) return [[name, asText(value)]];
  return Object.entries(value ?? {}).flatMap(([key, member]) => [...fieldsOf(key), ...fieldsOf(member, key)]);
}

/** The mapping or list that a text spells, as a tool's result often does. Masked as text, it might no longer parse. */
function spelledIn(value: unknown): Json | undefined {
  const json = typeof value === "string" && /^\s*[[{]/.test(value) ? tryExact(value) : undefined;
  return json === undefined || nestsTooDeep(json) ? undefined : json;
}

/** A copy of `value` in which each private value is its stand-in, the same one everywhere. */
export function masked<T>(value: T, masks: Masks): T {
  if (masks.size === 0) return value;
  const longestFirst = [...masks.keys()].sort((a, b) => b.length - a.length);
  // A password may be an ordinary word, and so part of a tool's name.
  const alternatives = longestFirst.map((text) => /^[a-z]+$/i.test(text) ? `\\b${text}\\b` : RegExp.escape(text));
  const pattern = new RegExp(alternatives.join("|"), "g");
  const inText = (text: string): string => text.replace(pattern, (found) => masks.get(found)!.standIn);
  // A key that is a plain word is a field's name, even if it is someone's password too.
  const inValue = <V>(value: V): V => mapJson(value, inLeaf, (key) => /^[a-z_]+$/i.test(key) ? key : inText(key));
  function inLeaf(leaf: Json): Json {
    if (typeof leaf !== "string" || masks.has(leaf)) return masks.get(asText(leaf))?.standIn ?? leaf;
    const json = spelledIn(leaf);
    if (json === undefined) return inText(leaf);
    const text = asText(inValue(json));
    return text === asText(json) ? leaf : text;
  }
  return inValue(value);
}

function passesLuhn(digits: string): boolean {
  const weighted = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 + 1));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

function padded(n: number, width: number): string {
  return String(n).padStart(width, "0");
}
