import { resolve } from "node:path";
import type { AssertionSpec } from "../assertions/types.ts";
import type { Path } from "../base/lang/yaml.ts";
import type { Json } from "../base/model/json.ts";
import type { Provider } from "../base/model/provider.ts";
import type { ToolDeclaration } from "../base/model/target_info.ts";
import { buildSuite } from "./build_suite.ts";
import { checkSlices } from "./check_slices.ts";
import type { LoadOptions } from "./load_suite.ts";
import type { Defaults, FunctionTarget, Suite } from "./types.ts";

/** What a case, a dataset or the suite's `defaults` may give. */
export type CaseDefaults = Partial<Defaults> & { assertions?: AssertionSpec[] };

/** What makes a case a conversation: scripted turns, a simulated user, or the one and then the other. */
export interface ConversationSpec {
  /** What the user says, in order, each with the assertions that see that turn. */
  turns?: { input: Json; assertions?: AssertionSpec[] }[];
  /** Played by the suite's `simulator`. `max_turns` is 10 by default. */
  user?: { persona: string; max_turns?: number };
}

/** A case as a suite file writes it, or the `file` that holds many. */
export type CaseSpec =
  & CaseDefaults
  & ({ id?: string | number; description?: string; input?: Json; targets?: string[] } & ConversationSpec | {
    file: string;
  });

/** A plain function, a function with declared tools or a time limit, or a target as a suite file writes it. */
export type TargetSpec =
  | FunctionTarget["call"]
  | { kind: "function"; call: FunctionTarget["call"]; tools?: (string | ToolDeclaration)[]; timeout_ms?: number }
  | { kind: "prompt" | "agent" | "http" | "trace"; [field: string]: unknown }
  | { kind: "function"; file: string; [field: string]: unknown };

/** The fields of a suite file, and where its paths start: by default in the working directory. */
export interface SuiteSpec
  extends
    LoadOptions,
    Partial<Pick<Suite, "project" | "dir" | "policy" | "grader" | "simulator" | "slices" | "ignore_args">>,
    Partial<Pick<Suite, "repeats" | "confirm" | "concurrency" | "requests_per_minute">> {
  /** The model of each target that names none. */
  provider?: Provider;
  /** What every case starts with. */
  defaults?: CaseDefaults;
  /** What can be run, by label. */
  targets: Record<string, TargetSpec>;
  /** What each target is asked. */
  cases?: CaseSpec[];
}

/**
 * Makes a suite in code, with the checks that a file gets. Throws an `InputError` that names each bad field.
 * ```ts
 * import assert from "node:assert/strict";
 * const suite = await defineSuite({ targets: { candidate: () => "Hello" }, cases: [{ input: "Hi" }] });
 * assert.match(suite.cases[0].id, /^hi-/);
 * ```
 */
export async function defineSuite({ dir = ".", registry, ...spec }: SuiteSpec): Promise<Suite> {
  const targets = Object.entries(spec.targets ?? {})
    .map(([label, target]) => [label, typeof target === "function" ? { kind: "function", call: target } : target]);
  const value = { ...spec, targets: Object.fromEntries(targets) };
  const locate = (path: Path) => ({
    file: `suite${path.map((step) => typeof step === "number" ? `[${step}]` : `.${step}`).join("")}`,
  });
  const source = { file: "suite", value, locate };
  const suite = await buildSuite(source, resolve(dir), registry);
  checkSlices(suite, source);
  return suite;
}
