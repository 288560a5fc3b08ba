import { parseArgs } from "node:util";
import { InputError } from "../model/errors.ts";
import { nearest, suggest } from "../model/nearest.ts";
import type { Command, Flag, Flags, FlagValues } from "./command.ts";

export const COMMON_FLAGS: Flags = {
  json: { type: "boolean", help: "Print one JSON object" },
  help: { type: "boolean", short: "h", help: "Show this help" },
};

type Failure = (reason: string, help?: string) => InputError;

/** Reads a command line against what the command declares. */
export function parseFlags(
  path: string,
  command: Command,
  argv: string[],
): { args: string[]; flags: FlagValues<Flags> } {
  const failure: Failure = (reason, help = `see "${path} --help"`) =>
    new InputError({ message: `Cannot run ${path}: ${reason}`, help });
  const declared = { ...command.flags, ...COMMON_FLAGS };
  const options = Object.fromEntries(
    Object.entries(declared).map(([name, { type, short }]) => [
      name,
      { type: type === "boolean" ? "boolean" as const : "string" as const, ...(short && { short }) },
    ]),
  );
  const { tokens, positionals } = parseArgs({ args: argv, options, strict: false, tokens: true });

  const flags: FlagValues<Flags> = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { rawName, value } = token;
    if (!Object.hasOwn(declared, token.name)) {
      const close = token.name.length > 1 && nearest(token.name, Object.keys(declared));
      throw failure(`unknown flag ${rawName}`, close ? `did you mean --${close}?` : undefined);
    }
    const name = declared[token.name].aliasOf ?? token.name;
    const flag = declared[name];
    if (flag.type === "boolean") {
      if (value !== undefined) throw failure(`${rawName} takes no value`);
      flags[name] = true;
      continue;
    }
    const isNextFlag = !token.inlineValue && /^--?[a-z]/i.test(value ?? "");
    if (!value || isNextFlag) throw failure(`${rawName} needs a value`);
    if (flag.type === "list") flags[name] = [...(flags[name] as string[] | undefined ?? []), value];
    else if (flags[name] !== undefined) throw failure(`${rawName} is given twice`, "keep one");
    else flags[name] = readValue(flag, rawName, value, failure);
  }
  for (const [name, flag] of Object.entries(declared)) {
    if (flag.required && flags[name] === undefined) throw failure(`--${name} is missing`);
  }

  const names = command.args ?? [];
  const missing = names.filter((name) => !name.startsWith("["))[positionals.length];
  if (missing) throw failure(`${missing.replace("...", "")} is missing`, `usage: ${[path, ...names].join(" ")}`);
  if (positionals.length > names.length && !names.at(-1)?.includes("...")) {
    throw failure(`unexpected argument "${positionals[names.length]}"`);
  }
  return { args: positionals, flags };
}

function readValue(
  { type, choices, min = 0, max }: Flag,
  name: string,
  value: string,
  failure: Failure,
): string | number {
  if (choices && !choices.includes(value)) throw failure(`${name} cannot be "${value}"`, suggest(value, choices));
  if (type !== "count") return value;
  if (/^\d{1,15}$/.test(value) && Number(value) >= min && Number(value) <= (max ?? Infinity)) return Number(value);
  throw failure(`${name} takes a whole number from ${min} ${max ? `to ${max}` : "up"}, not "${value}"`);
}

/** The values of a `KEY=VALUE` flag, by key. `example` is one such pair, for the help. */
export function pairsOf(flag: string, texts: string[] | undefined, example: string): Record<string, string> {
  const pairs = new Map<string, string>();
  for (const text of texts ?? []) {
    const failure = (reason: string, help: string): InputError =>
      new InputError({ message: `Cannot read ${flag} "${text}": ${reason}`, help });
    const [key, value] = /^([^=]*)=(.*)$/s.exec(text)?.slice(1).map((part) => part.trim()) ?? [];
    if (!key) throw failure("it is not KEY=VALUE", `write it like ${flag} ${example}`);
    if (pairs.has(key)) throw failure(`"${key}" is given twice`, "keep one");
    pairs.set(key, value);
  }
  return Object.fromEntries(pairs);
}
