// Nunjucks publishes no types for its syntax tree.
// deno-lint-ignore-file no-explicit-any
import library from "nunjucks/browser/nunjucks.min.js";

type Node = any;

const { nodes, parser } = library as any;

/** The names that Nunjucks itself gives a template. */
const GLOBALS = ["range", "cycler", "joiner"];

/** The names that a template takes from its caller, on any path through it. Its syntax must be right. */
export function variablesIn(text: string): string[] {
  return [...new Set(freeNames(parser.parse(text), new Set(GLOBALS)))];
}

/** Whether a template is only text and `{{name}}`, so that any program can fill it. */
export function isPlainTemplate(text: string): boolean {
  const isPlain = ({ typename }: Node): boolean => typename === "TemplateData" || typename === "Symbol";
  return parser.parse(text).children.every((node: Node) => node.typename === "Output" && node.children.every(isPlain));
}

/** `bound` has the names that the template has defined so far, and gains those that the node defines. */
function freeNames(node: Node, bound: Set<string>): string[] {
  if (Array.isArray(node)) return node.flatMap((item) => freeNames(item, bound));
  if (!(node instanceof nodes.Node)) return [];
  const here = (...parts: Node[]): string[] => freeNames(parts, bound);
  const inner = (part: Node, ...names: string[]): string[] => freeNames(part, new Set([...bound, ...names]));
  switch (node.typename) {
    case "Symbol":
      return bound.has(node.value) ? [] : [node.value];
    case "Filter":
      return here(node.args);
    case "Is":
      return here(node.left, node.right.args);
    case "Pair":
      return here(node.value);
    case "For":
      return [...here(node.arr), ...inner(node.body, "loop", ...namesOf(node.name)), ...inner(node.else_)];
    case "Set": {
      const read = here(node.value, node.body);
      for (const name of node.targets.flatMap(namesOf)) bound.add(name);
      return read;
    }
    case "If": {
      const [yes, no] = [new Set(bound), new Set(bound)];
      const read = [...here(node.cond), ...freeNames(node.body, yes), ...freeNames(node.else_, no)];
      // What only one branch sets may still come from the caller.
      for (const name of yes.intersection(no)) bound.add(name);
      return read;
    }
    case "Macro":
    case "Caller": {
      const parameters = namesOf(node.args);
      bound.add(node.name.value);
      return inner([node.args, node.body], "caller", ...parameters);
    }
    default:
      return here(...node.fields.map((field: string) => node[field]));
  }
}

/** The names that a loop, an assignment or a list of parameters defines. */
function namesOf(node: Node): string[] {
  return node.children?.flatMap(namesOf) ?? [(node.key ?? node).value];
}
