// Nunjucks publishes no types for its syntax tree or its compiled code.
// deno-lint-ignore-file no-explicit-any
// The bundle loads in half the time of the main entry, and lacks only what reads templates from files.
import library from "nunjucks/browser/nunjucks.min.js";
import { TimeLimitError, withTimeLimit } from "../host/time_limit.ts";
import { InputError, messageOf } from "../model/errors.ts";
import { ownMember } from "../model/json.ts";
import { suggest } from "../model/nearest.ts";
import { grouped } from "../model/text.ts";
import {
  type Encoder,
  type Fill,
  lookUp,
  TemplateError,
  textOf,
  type Values,
  variableNamed,
} from "./template_values.ts";

const MAX_RENDER_MS = 2_000;
const MAX_RANGE = 1_000_000;

/** Loops, macros and regular expressions. Without them a template ends soon, and needs no watching. */
const MAY_RUN_LONG = /\{%-?\s*(for|async|macro)|\br\//;

type Node = any;

/** What Nunjucks calls `this` in a filter. */
interface Context {
  values: Values;
  encode: Encoder;
  onMissing(name: string): void;
}

const { compiler, Environment, nodes, parser, runtime } = library as any;

const environment = new Environment([], { autoescape: false });
const join = environment.getFilter("join");
const isData = (value: unknown): boolean => typeof value === "object" && !(value instanceof runtime.SafeString);
const jsonIfData = (value: unknown): unknown => isData(value) ? textOf(value) : value;

Object.assign(environment.filters, {
  load: (value: unknown) => isData(value) ? value : JSON.parse(String(value)),
  string: (value: unknown) => String(jsonIfData(value)),
  safe: (value: unknown) => new runtime.SafeString(String(jsonIfData(value))),
  join: (list: any[], separator?: string, key?: string) =>
    join(list.map((item) => jsonIfData(key ? ownMember(item, key) : item)), separator),
  // The rest are put into the syntax tree by `Rewriter`.
  _jsonIfData: jsonIfData,
  _named(this: Context, name: string) {
    return lookUp(this.values, name);
  },
  _needed(this: Context, value: unknown, name: string) {
    if (value === undefined || typeof value === "function") value = variableNamed(this.values, name);
    if (value === undefined) this.onMissing(name);
    return value;
  },
  _inserted(this: Context, value: unknown, quoted: boolean) {
    return value instanceof runtime.SafeString ? value : this.encode(value, quoted);
  },
});

const { range } = environment.globals;
environment.globals.range = (start: number, stop?: number, step?: number): number[] => {
  const length = stop === undefined ? start : (stop - start) / (step || 1);
  if (length > MAX_RANGE) throw overLimit(`a range has over ${grouped(MAX_RANGE)} numbers`);
  return range(start, stop, step);
};

/** It would be the same for every case, and so ends the command. */
function overLimit(reason: string): InputError {
  const help = "shorten its loops, or simplify its regular expressions";
  return new InputError({ message: `Cannot render template: ${reason}`, help });
}

const ownRuntime = {
  ...runtime,
  memberLookup(holder: any, key: string) {
    const isMethod = key !== "constructor" && typeof holder?.[key] === "function";
    return isMethod ? runtime.memberLookup(holder, key) : ownMember(holder, key);
  },
};

/** Compiles any template that stands in one file. */
export function nunjucksFill(text: string, encode: Encoder): Fill {
  const fill = fillOf(compile(text), encode);
  if (!MAY_RUN_LONG.test(text)) return fill;
  return (values, onMissing) => {
    try {
      return withTimeLimit(MAX_RENDER_MS, "it", () => fill(values, onMissing));
    } catch (error) {
      throw error instanceof TimeLimitError ? overLimit(error.message) : error;
    }
  };
}

function fillOf(root: (...args: unknown[]) => void, encode: Encoder): Fill {
  return (values, onMissing) => {
    const assigned = new Map<string, unknown>();
    const context = {
      values,
      encode,
      onMissing,
      lookup(name: string) {
        const value = assigned.has(name) ? assigned.get(name) : variableNamed(values, name);
        return value === undefined ? ownMember(environment.globals, name) : value;
      },
      setVariable: (name: string, value: unknown) => assigned.set(name, value),
      addExport() {},
    };
    const frame = Object.assign(new runtime.Frame(), { topLevel: true });
    let [failure, rendered]: [any, string] = [null, ""];
    root(environment, context, frame, ownRuntime, (error: unknown, result: string) => {
      [failure, rendered] = [error, result];
    });
    if (!failure) return rendered;
    const cause = failure.cause ?? failure;
    if (cause instanceof TemplateError || cause instanceof InputError) throw cause;
    throw new TemplateError(`Cannot render template: ${messageOf(cause)}`);
  };
}

function compile(text: string): (...args: unknown[]) => void {
  try {
    const generator = new compiler.Compiler("template", false);
    generator.compile(new Rewriter().visit(parser.parse(text), false));
    return new Function(generator.getCode())().root;
  } catch (error: any) {
    if (error instanceof TemplateError) throw error;
    const help = "close each {{ }}, {% %} and {# #}, or put literal text between {% raw %} and {% endraw %}";
    const reason = messageOf(error).replace(/^\w+: /, "");
    throw new TemplateError(`Cannot read template: ${reason}`, { line: error.lineno, column: error.colno, help });
  }
}

/** Nunjucks passes over a missing value and prints `[object Object]`. This adds the filters that do neither. */
class Rewriter {
  /** Whether the literal text so far has left a double quote open. */
  #quoted = false;
  /** Captured text is encoded where it is inserted, and so not also where it is made. */
  #capturing = false;

  /** In a `guarded` place, such as a condition, a variable may be absent. */
  visit(node: Node, guarded: boolean): Node {
    if (Array.isArray(node)) return node.map((item) => this.visit(item, guarded));
    if (!(node instanceof nodes.Node)) return node;
    const enter = (field: string, isGuarded: boolean = guarded) => node[field] = this.visit(node[field], isGuarded);
    switch (node.typename) {
      case "Output":
        node.children = node.children.map((child: Node) => this.#output(child));
        return node;
      case "Symbol":
      case "LookupVal": {
        const name = nameOf(node);
        if (node.target) enter("target", true), enter("val");
        return guarded ? node : filter("_needed", node, name);
      }
      case "FunCall":
        // Of `name.trim()`, it is `name` that can be missing.
        if (node.name.target) node.name.target = this.visit(node.name.target, guarded);
        enter("args");
        return node;
      case "Filter":
        refuseUnknown(node.name, "filter", environment.filters);
        node.args.children = node.args.children.map((argument: Node, i: number) =>
          this.visit(argument, guarded || (i === 0 && ["default", "d"].includes(node.name.value)))
        );
        return node;
      case "Is":
        refuseUnknown(node.right.name ?? node.right, "test", environment.tests);
        enter("left", true);
        return node;
      case "Add":
      case "Concat":
        for (const side of ["left", "right"]) node[side] = filter("_jsonIfData", enter(side));
        return node;
      case "Capture": {
        const outer = [this.#capturing, this.#quoted];
        this.#capturing = true;
        enter("body");
        [this.#capturing, this.#quoted] = outer;
        return node;
      }
      case "Include":
      case "Extends":
      case "Import":
      case "FromImport":
      case "Block":
        throw failureAt(node, "a template cannot use other files", "pass the text in a file:// variable");
    }
    const guards = GUARDED_FIELDS[node.typename] ?? [];
    for (const field of node.fields) enter(field, guarded || guards.includes(field));
    if (node.typename === "Set") enter("body");
    return node;
  }

  #output(node: Node): Node {
    if (node.typename === "TemplateData") {
      for (const mark of node.value.match(/\\.|"/g) ?? []) if (mark === '"') this.#quoted = !this.#quoted;
      return node;
    }
    // `user-name` is a subtraction, unless a variable has that name.
    const named = node.typename === "Sub" && filter("_named", nameOf(node));
    let value = this.visit(node, false);
    if (named) {
      const isDefined = new nodes.Is(0, 0, named, new nodes.Symbol(0, 0, "defined"));
      value = new nodes.InlineIf(0, 0, isDefined, named, value);
    }
    return this.#capturing ? filter("_jsonIfData", value) : filter("_inserted", value, this.#quoted);
  }
}

/** Conditions, and the places where a name is bound and not read. */
const GUARDED_FIELDS: Record<string, string[]> = {
  If: ["cond"],
  InlineIf: ["cond"],
  Or: ["left"],
  And: ["left"],
  Not: ["target"],
  For: ["name"],
  Set: ["targets"],
  Macro: ["name", "args"],
  Caller: ["name", "args"],
  Pair: ["key"],
};

function filter(name: string, ...args: unknown[]): Node {
  const children = args.map((arg) => arg instanceof nodes.Node ? arg : new nodes.Literal(0, 0, arg));
  return new nodes.Filter(0, 0, new nodes.Symbol(0, 0, name), new nodes.NodeList(0, 0, children));
}

function nameOf(node: Node): string {
  if (node.typename === "Sub") return `${nameOf(node.left)}-${nameOf(node.right)}`;
  if (node.typename !== "LookupVal") return node instanceof nodes.Value ? String(node.value) : "(…)";
  return nameOf(node.target) + (node.val.typename === "Literal" ? `.${node.val.value}` : `[${nameOf(node.val)}]`);
}

function refuseUnknown(symbol: Node, kind: string, known: object): void {
  const name = String(symbol.value);
  const names = Object.keys(known).filter((key) => !key.startsWith("_"));
  if (!names.includes(name)) throw failureAt(symbol, `there is no ${kind} "${name}"`, suggest(name, names));
}

function failureAt(node: Node, reason: string, help?: string): TemplateError {
  return new TemplateError(`Cannot read template: ${reason}`, { line: node.lineno + 1, column: node.colno + 1, help });
}
