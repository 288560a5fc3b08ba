import { inCi } from "../host/environment.ts";
import type { Output } from "../host/program.ts";
import { type Diagnostic, InputError, messageOf, Refusal } from "../model/errors.ts";
import { formatDiagnostic } from "../model/format_diagnostic.ts";
import { jsonPieces } from "../model/json.ts";
import { suggest } from "../model/nearest.ts";
import { printable, table } from "../model/text.ts";
import type { Command, Menu } from "./command.ts";
import { COMMON_FLAGS, parseFlags } from "./parse_flags.ts";

const MAX_SHOWN_DIAGNOSTICS = 30;

/** Runs the command that `argv` names and returns the exit code. It never throws and never exits. */
export async function dispatch(program: string, menu: Menu, argv: string[], output: Output): Promise<number> {
  const json = argv.includes("--json");
  try {
    const [name, ...rest] = argv;
    if (name === "--help" || name === "-h" || (name === "help" && rest.length === 0)) {
      output.stdout(menuHelp(program, menu));
      return 0;
    }
    if (name === "help") return await dispatch(program, menu, [...rest, "--help"], output);
    if (name === undefined || name.startsWith("-")) {
      throw new InputError({ message: `Cannot run ${program}: name a command first`, help: menuHelp(program, menu) });
    }
    if (!Object.hasOwn(menu, name)) {
      const help = suggest(name, Object.keys(menu));
      throw new InputError({ message: `Cannot run ${program}: unknown command "${name}"`, help });
    }
    const loaded = await menu[name].load();
    const path = `${program} ${name}`;
    if ("menu" in loaded) return await dispatch(path, loaded.menu, rest, output);
    if (rest.includes("--help") || rest.includes("-h")) {
      output.stdout(commandHelp(path, menu[name].summary, loaded.default));
      return 0;
    }
    const warn = (warning: Diagnostic | string): void =>
      output.stderr(`${printable(`warning: ${typeof warning === "string" ? warning : show(warning)}`)}\n`);
    const result = await loaded.default.run({ ...parseFlags(path, loaded.default, rest), output, warn });
    if (json) printJson(result.json, output);
    else if (result.text) output.stdout(`${(result.styled ? result.text() : printable(result.text())).trimEnd()}\n`);
    return result.code ?? 0;
  } catch (error) {
    return fail(error, json, output);
  }
}

/** A line of a suite or dataset may be private, so a CI log gets only its place. */
function show(diagnostic: Diagnostic): string {
  const { message, public_message = message } = diagnostic;
  return formatDiagnostic(inCi() ? { ...diagnostic, message: public_message, excerpt: undefined } : diagnostic);
}

/** CI runners obey `##[` anywhere in a line. The escape reads back as the same JSON. */
function printJson(value: object, output: Output): void {
  for (const piece of jsonPieces(value)) output.stdout(piece.replace(/##(?=(?:vso)?\[)/g, "#\\u0023"));
  output.stdout("\n");
}

function fail(error: unknown, json: boolean, output: Output): number {
  const refused = error instanceof Refusal;
  const diagnostics: Diagnostic[] = error instanceof InputError
    ? error.diagnostics
    : [{ message: messageOf(error), help: refused ? error.help : undefined }];
  const shown = diagnostics.slice(0, MAX_SHOWN_DIAGNOSTICS).map(show);
  if (diagnostics.length > shown.length) shown.push(`and ${diagnostics.length - shown.length} more`);
  const name = error instanceof Error ? error.name : "Error";
  const prefix = refused && name !== "Refusal" ? `${name}: ` : "";
  output.stderr(`${printable(prefix + shown.join("\n\n")).trimEnd()}\n`);
  if (json) {
    const details = refused ? { ...error } : {};
    printJson({ error: { ...details, name, message: messageOf(error), diagnostics } }, output);
  }
  return refused ? 1 : 2;
}

function menuHelp(program: string, menu: Menu): string {
  const rows = Object.entries(menu).map(([name, { summary }]) => ["", name, summary]);
  return `Usage: ${program} COMMAND [flags]\n\n${table(rows)}\n\nEach command takes --help and --json.\n`;
}

function commandHelp(path: string, summary: string, { args = [], details, flags }: Command): string {
  const rows = Object.entries({ ...flags, ...COMMON_FLAGS }).map(([name, flag]) => {
    const value = flag.type === "boolean" ? "" : flag.value ?? flag.choices?.join("|") ?? "N";
    return ["", `${flag.short ? `-${flag.short}, ` : ""}--${name} ${value}`, flag.help];
  });
  const parts = [`Usage: ${[path, ...args].join(" ")} [flags]`, `${summary}.`, details, table(rows)];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
