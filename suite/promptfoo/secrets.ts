import { variable } from "../../base/host/environment.ts";
import type { Diagnostic } from "../../base/model/errors.ts";
import { isSecretName } from "../../base/secrets/names.ts";
import type { Loading, Target } from "../types.ts";
import type { ConfigNode } from "./config_node.ts";

/** `{{env.X}}` or `{{env["X"]}}`, which may go on with `or "text"` or `| default("text")`. */
const ENV =
  /\{\{\s*env(?:\.|\[["'])(\w+)(?:["']\])?\s*(?:(?:or\s|\|\s*default\()\s*("[^"]*"|'[^']*'|[\d.]+)(?:, *true)?\)?\s*)?\}\}/g;

/** Starts the name of a variable that stands for a secret which the config spells out. */
export const WRITTEN_SECRET = "PROMPTFOO_CONFIG_SECRET_";

/** A config's use of the environment. A secret is never put in a target, only the name of its variable. */
export class ConfigEnvironment {
  /** The variables that the config itself sets. */
  readonly defined: Record<string, string> = {};
  readonly warnings: Diagnostic[] = [];
  /** The config's own providers. A grader that is named like one of them is that one, at its address. */
  readonly providers: { id: string; aliases: string[]; entry: ConfigNode }[] = [];
  /** The scripts and URLs that were named to grade, each by its name and by how it was written. */
  readonly customGraders = new Map<string, Target>();
  readonly customGraderNames = new Map<string, string>();
  /** A dry load did not run a script that makes tests. */
  hasUnmadeTests = false;
  readonly #hidden = new Map<string, string>();

  constructor(config: ConfigNode, readonly dotEnv: Record<string, string>, readonly loading: Loading = {}) {
    for (const name of config.keys()) {
      const value = this.#replaced(String(config.get(name).value ?? ""), (other) => this.lookUp(other) ?? "");
      if (value) this.defined[name] = value;
    }
  }

  /** `{{env.X}}` as the `${ENV:X}` that is filled when a request is sent. */
  deferred(text: string): string {
    return this.#replaced(text, (name) => `\${ENV:${name}}`);
  }

  /** A setting, like a model's name, with each `{{env.X}}` filled now. */
  filled(text: string, node: ConfigNode): string {
    const filled = this.#replaced(text, (name) => this.#required(name, node));
    return /\{[{%]/.test(filled) ? node.unsupported(`a template in ${node.name}`, "write the value out") : filled;
  }

  /** A prompt, variable or assertion with each `{{env.X}}` filled now. Such text is stored, so it may hold no secret. */
  filledInText(text: string, node: ConfigNode): string {
    return this.#replaced(text, (name) => {
      if (isSecretName(name)) {
        node.unsupported(`the secret ${name} outside a provider`, "use it in the provider's config");
      }
      return this.#required(name, node);
    });
  }

  /** The name of a variable that holds a credential, which is written out or given as `{{env.X}}`. */
  variableFor(node: ConfigNode, text: string = String(node.value)): string {
    const [only] = text.matchAll(ENV);
    if (only?.[0] === text.trim() && (!only[2] || this.lookUp(only[1]))) return only[1];
    if (!this.#hidden.has(text)) {
      const name = `${WRITTEN_SECRET}${this.#hidden.size + 1}`;
      this.#hidden.set(text, name);
      this.defined[name] = this.filled(text, node);
      const { file, line } = node.locate();
      const help = 'keep it out of git: write "{{env.NAME}}" and set that variable';
      if (!only && isSecretName(node.name)) {
        this.warnings.push({ file, line, message: `${node.name} is written in the config`, help });
      }
    }
    return this.#hidden.get(text)!;
  }

  lookUp(name: string): string | undefined {
    return variable(name) ?? this.dotEnv[name] ?? this.defined[name];
  }

  /** The text with `fill` of each variable that it names, or the default beside one that is not set. */
  #replaced(text: string, fill: (name: string) => string): string {
    return text.replace(
      ENV,
      (_, name, usual) => usual && !this.lookUp(name) ? usual.replace(/^["']|["']$/g, "") : fill(name),
    );
  }

  #required(name: string, node: ConfigNode): string {
    return this.lookUp(name) ??
      node.fail(`the environment variable ${name} is not set`, "export it, or put it in .env");
  }
}
