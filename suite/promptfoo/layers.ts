import * as v from "valibot";
import { variable } from "../../base/host/environment.ts";
import { anyMapping } from "../../base/lang/value_shapes.ts";
import type { Json, JsonObject } from "../../base/model/json.ts";
import { isFilled, type UnnamedCase } from "../case_ids.ts";
import type { Case } from "../types.ts";
import { type ConfigNode, lastGiven } from "./config_node.ts";
import { scriptIn } from "./scripts.ts";
import { type Layers, modelSettings } from "./tests.ts";
import { expanded, transformed, type Variable, variablesIn } from "./variables.ts";

const FLAG = v.boolean();

/** A test laid over `defaultTest`. The last layer that gives a field wins. */
export class Test {
  /** Set by `readVariables`. */
  variables?: Variable[];
  /** Its `transformVars` was not run, so it may have more variables than these. */
  untransformed = false;
  readonly #all: ConfigNode[];
  readonly #options: ConfigNode[];
  /** The variables that it gives itself, before `transformVars`. */
  readonly #own = new Map<string, Json>();

  constructor(layers: Layers, defaults: ConfigNode) {
    this.#all = [defaults, ...layers];
    this.#options = this.#all.map((layer) => layer.get("options"));
  }

  get node(): ConfigNode {
    return this.#all.at(-1)!;
  }

  /** What it shares with the other tests of one `config` of a scenario, and with no others. */
  get scenario(): ConfigNode | undefined {
    return this.#all.length > 2 ? this.#all[1] : undefined;
  }

  field(key: string): ConfigNode {
    return lastGiven(this.#all, key);
  }

  option(key: string): ConfigNode {
    return lastGiven(this.#options, key);
  }

  /** Whether the test itself sets an option, and not only `defaultTest`. */
  ownsOption(key: string): boolean {
    return this.#options.slice(1).some((options) => options.get(key).value !== undefined);
  }

  /** The model settings in its own `options`, layer by layer. */
  ownModelSettings(): ConfigNode[] {
    return modelSettings(this.#options.slice(1));
  }

  /** One case's own variables, before any transform. A default one that multiplies cases is a part of each. */
  ownVariables(chosen: Json[]): [name: string, value: Json, node: ConfigNode][] {
    return this.variables!.flatMap(({ name, value, values, node }, i) => {
      const own = this.#own.get(name);
      if (values.length > 1 || own === value) return [[name, chosen[i], node]];
      return own === undefined ? [] : [[name, own, node]];
    });
  }

  assertions(): ConfigNode[] {
    const layers = this.option("disableDefaultAsserts").as(FLAG) ? this.#all.slice(1) : this.#all;
    return layers.flatMap((layer) => layer.get("assert").items()).flatMap((item) => item.orFile().items());
  }

  metadata(): JsonObject {
    return this.#all.reduce((merged, layer) => ({ ...merged, ...layer.get("metadata").as(anyMapping) }), {});
  }

  async readVariables(dry: boolean): Promise<void> {
    const layers = await Promise.all(this.#all.map((layer) => variablesIn(layer.get("vars"))));
    for (const [name, { value }] of layers.slice(1).flat()) this.#own.set(name, value);
    const whole = this.option("disableVarExpansion").as(FLAG) ||
      /^(1|true|yes)$/i.test(variable("PROMPTFOO_DISABLE_VAR_EXPANSION") ?? "");
    const variables: Variable[] = [];
    const [written, transform] = [new Map(layers.flat()), this.option("transformVars")];
    this.untransformed = dry && scriptIn(transform, ["vars", "context"]) !== undefined;
    for (const [name, given] of dry ? written : await transformed(written, transform)) {
      variables.push({ name, ...given, values: whole ? [given.value] : await expanded(given) });
    }
    this.variables = variables;
  }

  /**
   * What one of its cases is named by: its own variables as written, so that editing a default, a variable's file or
   * an assertion keeps the id. The other fields tell apart cases that have the same ones.
   */
  naming(
    chosen: Json[],
    { id, metadata, assertions, targets, prefix, suffix, output, transform, threshold }: Case,
  ): UnnamedCase {
    const named = this.ownVariables(chosen);
    const description = this.field("description").value;
    return {
      id: id || undefined,
      input: named.some(([, value]) => isFilled(value)) ? undefined : description,
      variables: Object.fromEntries(named),
      metadata: { description, metadata, targets, prefix, suffix, output } as JsonObject,
      // These are no fields of an `UnnamedCase`: they only tell twins apart.
      ...{ checks: assertions.map(({ id }) => id).sort(), transform, threshold },
    };
  }
}
