import { dirname, resolve } from "node:path";
import type { GenericSchema } from "valibot";
import { exists, readText } from "../../base/host/files.ts";
import { displayPath } from "../../base/host/paths.ts";
import { MAX_ALIAS_VALUES, parseYaml, type Path, type Source } from "../../base/lang/yaml.ts";
import { isObject, type Json, MAX_DEPTH } from "../../base/model/json.ts";
import { suggest } from "../../base/model/nearest.ts";
import { helpForMissing, Part } from "../part.ts";

/** A value of a promptfoo config that knows where it was written, through `$ref` and across files. */
export class ConfigNode extends Part {
  declare readonly value: Json | undefined;

  /** `dir` is where the paths in it start. An empty value counts as absent. */
  constructor(source: Source, readonly dir: string, path: Path = [], value: unknown = source.value) {
    super(source, path, value ?? undefined);
  }

  get name(): string {
    return `"${this.path.findLast((key) => typeof key === "string") ?? this.source.file}"`;
  }

  /** Absent, false or an empty list: it asks for nothing. */
  get isEmpty(): boolean {
    return this.value === undefined || this.value === false || (Array.isArray(this.value) && this.value.length === 0);
  }

  /** This mapping with only the keys that `keep` accepts. */
  picked(keep: (key: string) => boolean): ConfigNode {
    const entries = this.keys().filter(keep).map((key) => [key, this.member(key).value]);
    return new ConfigNode(this.source, this.dir, this.path, Object.fromEntries(entries));
  }

  unsupported(what: string, help: string = "remove it, or keep that part in promptfoo"): never {
    return this.fail(`${what} is not supported`, help);
  }

  /** The value, if there is one, after checking its shape. */
  as<T>(shape: GenericSchema<unknown, T>): T | undefined {
    return this.value === undefined ? undefined : this.parse(shape);
  }

  text(): string | undefined {
    if (this.value === undefined || typeof this.value === "string") return this.value;
    return this.fail(`${this.name} must be text`, "put it in quotes");
  }

  /** The value, but a number like `1.50` as the text that it was written as. */
  withTrailingZeros(): Json | undefined {
    if (typeof this.value !== "number" || !this.source.padded?.has(this.value)) return this.value;
    const { excerpt = "", column = 1 } = this.locate();
    const digits = /^-?[\d.]+/.exec(excerpt.slice(column - 1))?.[0];
    return Number(digits) === this.value ? digits : this.value;
  }

  override get(key: string | number): ConfigNode {
    const member = this.member(key);
    return member.#referent(0) ?? member.fail(`"$ref" leads nowhere`, 'write it like "#/assertionTemplates/name"');
  }

  /** The items of a list. Anything else is a list of one. */
  override items(): ConfigNode[] {
    if (!Array.isArray(this.value)) return this.value === undefined ? [] : [this];
    return this.value.map((_, index) => this.get(index));
  }

  keys(): string[] {
    if (this.value !== undefined && !isObject(this.value)) this.fail(`${this.name} must be a mapping`);
    return Object.keys(this.value ?? {});
  }

  /** Refuses every key but the `known` ones: one that is skipped may be a check that never runs. */
  only(known: readonly string[], place: string): this {
    const key = this.keys().find((key) => !known.includes(key));
    if (key === undefined) return this;
    return this.member(key).fail(`"${key}" is not supported in ${place}`, suggest(key, known), "key");
  }

  /** The plain value. A `$ref` that leads nowhere in the file stays, since it is a JSON Schema's own. */
  deep(budget = { values: MAX_ALIAS_VALUES }, depth: number = 0): Json | undefined {
    const { value } = this;
    if (typeof value !== "object" || value === null) return value;
    if (depth > MAX_DEPTH || (budget.values -= 10) < 0) this.fail(`"$ref" expands without end`, "remove the cycle");
    const member = (key: string | number): Json => {
      const node = this.member(key);
      return (node.#referent(0) ?? node).deep(budget, depth + 1) ?? null;
    };
    return Array.isArray(value)
      ? value.map((_, index) => member(index))
      : Object.fromEntries(Object.keys(value).map((key) => [key, member(key)]));
  }

  /** This value, with paths that start at its own file and not at the config. */
  beside(): ConfigNode {
    return new ConfigNode(this.source, dirname(resolve(this.source.file)), this.path, this.value);
  }

  /** The path of a file that this value names. */
  pathOf(name: string): string {
    const path = resolve(this.dir, name.replace(/^file:\/\//, ""));
    if (exists(path)) return path;
    return this.fail(`the file "${displayPath(path)}" does not exist`, helpForMissing(path));
  }

  /** The content of the YAML or JSON file at `path`. */
  open(path: string): ConfigNode {
    if (!/\.(ya?ml|json)$/i.test(path)) {
      this.unsupported(`reading ${this.name} from "${displayPath(path)}"`, "use YAML or JSON");
    }
    return new ConfigNode(parseYaml(readText(path, "config"), displayPath(path)), this.dir);
  }

  /** This value, or the content of the file if it is `file://PATH`. */
  orFile(): ConfigNode {
    return isFileReference(this.value) ? this.open(this.pathOf(this.value)) : this;
  }

  /** Like `get`, but a `$ref` is not followed. */
  member(key: string | number): ConfigNode {
    const { value } = this;
    const member = value instanceof Object && Object.hasOwn(value, key) ? (value as Record<string, Json>)[key] : null;
    return new ConfigNode(this.source, this.dir, [...this.path, key], member);
  }

  #referent(hops: number): ConfigNode | undefined {
    if (!isObject(this.value) || typeof this.value.$ref !== "string") return this;
    if (hops > MAX_DEPTH) this.fail(`"$ref" leads back to itself`, "remove the cycle");
    const { $ref, ...overrides } = this.value;
    const [file, pointer = ""] = $ref.split("#");
    if (/^https?:/.test(file)) return undefined;
    let found = file ? this.open(this.beside().pathOf(file)) : new ConfigNode(this.source, this.dir);
    for (const key of pointer.split("/").slice(1)) {
      found = found.member(Array.isArray(found.value) ? Number(key) : key.replaceAll("~1", "/").replaceAll("~0", "~"));
    }
    const target = found.value === undefined ? undefined : found.#referent(hops + 1);
    if (!isObject(target?.value)) return target;
    return new ConfigNode(target.source, target.dir, target.path, { ...target.value, ...overrides });
  }
}

export function isFileReference(value: unknown): value is `file://${string}` {
  return typeof value === "string" && value.startsWith("file://");
}

/** The member of the last layer that has it. */
export function lastGiven(layers: ConfigNode[], key: string): ConfigNode {
  return (layers.findLast(({ value }) => isObject(value) && (value[key] ?? null) !== null) ?? layers[0]).get(key);
}
