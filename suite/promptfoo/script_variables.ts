import { isGlob } from "../../base/host/files.ts";
import { displayPath } from "../../base/host/paths.ts";
import type { Worker } from "../../base/host/workers/worker.ts";
import { asText, canonicalJson, isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import { clip } from "../../base/model/text.ts";
import { functionReference, readFunction } from "../function_file.ts";
import type { UserFunction } from "../types.ts";
import { type ConfigNode, isFileReference } from "./config_node.ts";
import { callWorker, failureOf, startWorker } from "./loading_worker.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import type { Column } from "./targets.ts";

/** A variable before its file is read. */
export type Written = [name: string, value: Json, node: ConfigNode];

/** The file of a variable like `file://retrieve.py`. */
export function scriptOfVariable(value: Json | undefined): string | undefined {
  const reference = isFileReference(value) ? functionReference(value.slice("file://".length)) : undefined;
  return reference && reference.name === undefined && !isGlob(reference.file) ? reference.file : undefined;
}

/**
 * Runs the scripts that make variables. promptfoo calls one for each cell, with the variable's name, the prompt and the
 * other variables. Here all targets share a case, so it must make the same for each of them.
 */
export class VariableScripts {
  readonly #workers = new Map<string, Promise<Worker>>();
  /** By the file and what it was given. */
  readonly #made = new Map<string, Promise<string>>();
  /** While the config loads, one worker serves all the cases. */
  #staysWarm = true;

  constructor(readonly environment: ConfigEnvironment) {}

  /** `given`, with what each script among `written` makes in place of its file. A dry load only checks the file. */
  async fill(given: JsonObject, written: Written[], columns: Column[]): Promise<JsonObject> {
    const variables = { ...given };
    for (const [name, value, node] of written) {
      const script = scriptOfVariable(value);
      if (!script) continue;
      const code = readFunction(node, script, node.dir, "get_var");
      if (this.environment.loading.dry) continue;
      const made = new Set<string>();
      for (const { target, provider } of columns) {
        const prompt = "prompt" in target ? target.prompt?.text ?? "" : "";
        const ofProvider = code.path.endsWith(".py") ? [] : [{ label: provider.entry.get("label").text() ?? null }];
        const args = [name, prompt, variables, ...ofProvider];
        const key = canonicalJson([code.path, args]);
        made.add(await this.#made.getOrInsertComputed(key, () => this.#call(code, args, node)));
      }
      if (made.size > 1) {
        const help = "all targets share a case: make it depend only on the variables, or move it into a prompt script";
        node.fail(`${displayPath(code.path)} made another "${name}" for each prompt or provider`, help);
      }
      variables[name] = [...made][0] ?? "";
    }
    return variables;
  }

  /** Ends the workers. A later call starts one for itself alone. */
  async close(): Promise<void> {
    this.#staysWarm = false;
    for (const worker of this.#workers.values()) await worker.then((started) => started.close(), () => {});
    this.#workers.clear();
  }

  async #call(code: UserFunction, args: Json[], node: ConfigNode): Promise<string> {
    const start = () => startWorker(code, node.dir, this.environment);
    const staysWarm = this.#staysWarm;
    try {
      const worker = await (staysWarm ? this.#workers.getOrInsertComputed(code.path, start) : start());
      const text = textOf(await callWorker(worker, args).finally(() => staysWarm || worker.close()));
      return code.path.endsWith(".py") ? text.trim() : text.replace(/\n$/, "");
    } catch (error) {
      return node.fail(`${displayPath(code.path)} made no "${args[0]}": ${failureOf(error, this.environment)}`);
    }
  }
}

function textOf(returned: Json | undefined): string {
  if (isObject(returned) && returned.error) throw new Error(`it reported ${clip(asText(returned.error), 2000)}`);
  if (isObject(returned) && typeof returned.output === "string") return returned.output;
  throw new Error(`it returned ${clip(JSON.stringify(returned ?? null), 80)}, not {output: TEXT}`);
}
