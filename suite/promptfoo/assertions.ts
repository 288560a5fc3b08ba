import { compileAssertion } from "../../assertions/compile.ts";
import { ASSERTION_KINDS, isJudged, parseType } from "../../assertions/kinds.ts";
import type { Assertion, AssertionSpec } from "../../assertions/types.ts";
import { scriptFile } from "../../base/lang/script.ts";
import { compileTemplate, type Template } from "../../base/lang/template.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { asText, isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import { mapJson } from "../../base/model/map_json.ts";
import { Problems } from "../problems.ts";
import { type ConfigNode, isFileReference } from "./config_node.ts";
import { withFiles } from "./files.ts";
import { gradingOf, requireVariables } from "./grading.ts";
import type { Test } from "./layers.ts";
import { nativeSpec } from "./native_spec.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { NOTES } from "./unread_keys.ts";

/** Compiles a config's assertions. */
export class Assertions {
  /** Those that are the same for every case, by the value that was written. */
  readonly #constant = new Map<unknown, Assertion>();
  /** Off while the variables are not all known. */
  fillsTemplates = true;
  /** The first that leaves its grading to the suite's grader. */
  needsGrader?: ConfigNode;
  readonly #templates = new Map<string, Promise<Template>>();

  /** `usualGrader` is `defaultTest.options.provider`, which becomes the suite's grader and so no part of an assertion. */
  constructor(readonly environment: ConfigEnvironment, readonly usualGrader: ConfigNode) {}

  /** Those that were filled so far. */
  get templates(): Iterable<string> {
    return this.#templates.keys();
  }

  async compile(node: ConfigNode, variables: JsonObject, test: Test): Promise<Assertion> {
    const known = this.#constant.get(node.value);
    if (known) return known;
    try {
      const assertion = await compileAssertion(await this.#specOf(node, variables, test), node.dir);
      const isConstant = assertion.grader_calls === 0 && !/\{[{%]|\$ref/.test(JSON.stringify(node.value));
      if (isConstant) this.#constant.set(node.value, assertion);
      return assertion;
    } catch (error) {
      return failAt(node, error);
    }
  }

  /** Text with the case's variables filled in. */
  async render(text: string, variables: JsonObject): Promise<string> {
    if (!this.fillsTemplates || !/\{[{%]/.test(text)) return text;
    return (await this.#templates.getOrInsertComputed(text, () => compileTemplate(text))).render(variables);
  }

  async #specOf(node: ConfigNode, variables: JsonObject, test: Test): Promise<AssertionSpec> {
    if (!isObject(node.value)) node.fail('an assertion must be a mapping with a "type"');
    const written = node.get("type").text() ?? node.fail('the assertion has no "type"');
    const type = written.replace("model-graded-factuality", "factuality");
    const { name } = parseType(type);
    const isNote = (key: string): boolean => NOTES.includes(key) && !(key in (ASSERTION_KINDS[name]?.fields ?? {}));
    const { rubricPrompt: _, provider: __, contextTransform: context_transform, ...fields } = node.picked((key) =>
      !isNote(key)
    ).value as JsonObject;
    if (name === "assert_set") {
      const { config: _, ...own } = fields;
      return { ...own, type, assert: await this.#membersOf(node, variables, test) };
    }
    for (const code of [fields.transform, context_transform, /^(javascript|python)$/.test(name) && fields.value]) {
      if (isFileReference(code)) node.pathOf(scriptFile(code)!.path);
    }
    const value = await this.#valueOf(name, node.get("value"), variables);
    if (/^not-i?contains$/.test(type) && isFileReference(fields.value) && asText(value).includes("\n")) {
      const help = `to ban each line, use "${type}-any"; to ban the whole text, write it out as "value"`;
      node.get("value").fail("the file has several lines, which would be read as one phrase", help);
    }
    const grading = isJudged(name) || name === "similar" ? gradingOf(name, node, test, this) : {};
    if (isJudged(name) && !grading.provider) this.needsGrader ??= node;
    const spec = nativeSpec({ ...fields, type, value, context_transform, ...grading as JsonObject });
    if (this.fillsTemplates) requireVariables(spec, node, variables);
    return spec;
  }

  async #membersOf(set: ConfigNode, variables: JsonObject, test: Test): Promise<Json[]> {
    const problems = new Problems();
    const members = set.get("assert").items().map((member) =>
      this.#specOf(member, variables, test).catch((error) => failAt(member, error)).catch(problems.record)
    );
    const specs = await Promise.all(members);
    problems.throwAny();
    return specs as Json[];
  }

  async #valueOf(name: string, node: ConfigNode, variables: JsonObject): Promise<Json | undefined> {
    const written = node.deep();
    const value = written === undefined
      ? undefined
      : mapJson(written, (leaf) => typeof leaf === "string" ? this.environment.filledInText(leaf, node) : leaf);
    if (isFileReference(value)) return /^(javascript|python|\w+_json)$/.test(name) ? value : withFiles(value, node);
    if (isJudged(name)) {
      // It is rendered when it grades. This finds a missing variable before anything is paid for.
      for (const text of [value ?? []].flat()) await this.render(asText(text), variables);
      return value === "" ? undefined : value;
    }
    if (typeof value === "string") return await this.render(value, variables);
    const seeksText = /^(i?contains(_any|_all)?|starts_with)$/.test(name);
    if (!Array.isArray(value)) return seeksText ? node.withTrailingZeros() : value;
    const items = value.map(async (item, index): Promise<Json[]> => {
      if (typeof item !== "string") return [seeksText ? node.get(index).withTrailingZeros() ?? null : item];
      if (!isFileReference(item)) return [await this.render(item, variables)];
      const content = withFiles(item, node);
      if (!/^i?contains_any$/.test(name)) return [content];
      // A file of words, one to a line or in a list, is not one phrase.
      return typeof content === "string" ? content.split(/\s*\n\s*/) : [content].flat();
    });
    return (await Promise.all(items)).flat();
  }
}

/** Throws the error again, at this assertion unless it has a place of its own. */
function failAt(node: ConfigNode, error: unknown): never {
  if (error instanceof InputError && error.diagnostics[0].line !== undefined) throw error;
  return node.fail(messageOf(error));
}
