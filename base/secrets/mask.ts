/** A kind of private text, and what stands in for its n-th value. Stand-ins keep the form, so the case stays lifelike. */
interface Kind {
  name: string;
  pattern: RegExp;
  standIn(n: number): string;
  accepts?(text: string): boolean;
}

export const SECRET = "secret";
const SECRET_NAME = String.raw`(?:password|passwd|pwd|passcode|secret|token|(?:api|access|private|secret)[_ -]?key)`;
const secret = (pattern: RegExp): Kind => ({ name: SECRET, pattern, standIn: (n) => `MASKED_SECRET_${n}` });

// Every repeat is bounded or starts at a boundary, so that no input makes a search slow.
const KINDS: Kind[] = [
  secret(/-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/g),
  secret(/(?<![\w-])(?:[sprk]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|AIza)[\w-]{12,}/g),
  secret(/\bA[KS]IA[A-Z\d]{16}\b|(?<![\w-])eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*/g),
  secret(/(?<=\b(?:Bearer|Basic) )(?=[a-z]{0,99}[\d_=.-])[\w.~+/=-]{11,}[\w=]/gi),
  secret(/(?<=:\/\/[^\s/:@]{0,99}:)[^\s/@]+(?=@)/g),
  secret(new RegExp(String.raw`(?<=${SECRET_NAME}\\?["']? ?[:=] ?\\?["']?)[^\s"'\\,;&]{3,}[^\s"'\\,;&.]`, "gi")),
  secret(new RegExp(String.raw`(?<=${SECRET_NAME} is ["']?)(?=[a-z]{0,99}[\d_@#$%*])[^\s"',;]{3,}[^\s"',;.]`, "gi")),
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

const SECRET_KEY = new RegExp(`(?:${SECRET_NAME}|authorization|cookie|credentials?)$`, "i");

/** Private values that were found, each with its kind and its stand-in. */
export type Masks = Map<string, { kind: string; standIn: string }>;

/** Finds obvious personal data and secrets in any JSON value. Names and street addresses are not obvious. */
export function findPrivate(value: unknown): Masks {
  const masks: Masks = new Map();
  const counts = new Map<string, number>();
  const add = (text: string, { name, standIn }: Kind): void => {
    if (masks.has(text)) return;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    masks.set(text, { kind: name, standIn: standIn(counts.get(name)!) });
  };
  JSON.stringify(value, (key, member) => {
    if (typeof member !== "string" && typeof member !== "number") return member;
    let text = String(member);
    if (SECRET_KEY.test(key) && text.length > 3) add(text, KINDS[0]);
    for (const kind of KINDS) {
      text = text.replace(kind.pattern, (found) => {
        if (kind.accepts && !kind.accepts(found)) return found;
        add(found, kind);
        return "\n";
      });
    }
    return member;
  });
  return masks;
}

/** A copy of `value` in which each private value is its stand-in, the same one everywhere. */
export function masked<T>(value: T, masks: Masks): T {
  if (masks.size === 0) return value;
  const longestFirst = [...masks.keys()].sort((a, b) => b.length - a.length);
  // A password may be an ordinary word, and so part of a tool's name.
  const spelt = longestFirst.map((text) => /^[a-z]+$/i.test(text) ? `\\b${text}\\b` : RegExp.escape(text));
  const pattern = new RegExp(spelt.join("|"), "g");
  return JSON.parse(JSON.stringify(value), (_, member) => {
    if (typeof member === "number") return masks.get(String(member))?.standIn ?? member;
    return typeof member === "string" ? member.replace(pattern, (found) => masks.get(found)!.standIn) : member;
  });
}

function passesLuhn(digits: string): boolean {
  const weighted = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 + 1));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

function padded(n: number, width: number): string {
  return String(n).padStart(width, "0");
}
