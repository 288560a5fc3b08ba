import { dirname } from "node:path";
import { namesIn, readText } from "../base/host/files.ts";
import { absolutePath, portablePath, workingFolder } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import { isPack } from "../base/model/text.ts";
import { openPolicy } from "../policy/compile_policy.ts";
import { MAX_POLICY_BYTES } from "../policy/layers.ts";
import { DEFAULT_PACK } from "../policy/packs.ts";
import type { PolicyOptions } from "../policy/types.ts";
import { findSuite } from "../suite/find_suite.ts";
import { Gate } from "./gate.ts";

/** Which policy judges, and how it is tuned. */
export interface GateOptions {
  /** The suite file that names the policy. By default, the one in the working directory, if there is one. */
  config?: string;
  /** That suite, where it is already loaded, so that it is not read again. */
  suite?: { dir: string; policy?: string };
  /** A policy file or built-in pack, in place of the suite's. */
  policy?: string;
  /** A git ref to take the policy and the tools' effects from, in place of the working tree. */
  policyRef?: string;
  /** Under `policyRef`, the keys to slice by in place of the commit's. */
  slices?: string[];
  /** Text is read as the type of the parameter. */
  params?: PolicyOptions["params"];
  /** How many regressed cases to tolerate. */
  maxRegressions?: number;
  /** How many errored samples to tolerate. */
  maxErrors?: number;
  /** Blocks on added or removed tools and on new violations. */
  gateToolDrift?: boolean;
  /** Blocks on changed call counts. */
  gateCallDeltas?: boolean;
  /** An expression that will be evaluated beside the rules, and whose details the document must hold too. */
  query?: string;
}

/** What the suite says of its policy. A command that loads the whole suite checks tool names itself. */
type FoundSuite = Required<GateOptions>["suite"] & { toolNames?: string[] };

/** Finds, reads and checks the policy. Call it before anything is run: a broken policy throws an `InputError`. */
export async function openGate(
  options: GateOptions = {},
  { unworded }: Pick<PolicyOptions, "unworded"> = {},
): Promise<Gate> {
  const trusted = options.policyRef === undefined
    ? undefined
    : await (await import("./trusted_commit.ts")).openTrustedCommit(options.policyRef, options);
  const suite: FoundSuite | undefined = options.policy !== undefined
    ? { dir: ".", policy: options.policy }
    : trusted?.suite ?? options.suite ?? await suiteSettings(options.config);
  const { dir = ".", policy: name = DEFAULT_PACK } = suite ?? {};
  const policy = await openPolicy(isPack(name) ? name : portablePath(absolutePath(dir, name)), {
    read: trusted?.read ?? ((file) => readText(file, "policy", MAX_POLICY_BYTES)),
    ...tuning(options),
    unworded,
  });
  if (suite?.toolNames) policy.refuseMisspeltTools(suite.toolNames);
  const warning = suite && !suite.policy && !options.suite?.policy ? unusedPolicy(dir) : undefined;
  return new Gate(policy, trusted, warning);
}

/** For a suite that names no policy. */
function unusedPolicy(dir: string): string | undefined {
  const [file] = namesIn(dir).filter((name) => /\.policy\.ya?ml$/i.test(name)).sort();
  return file && `${file} is not used, as the suite beside it names no policy: add "policy: ${file}" to the suite`;
}

async function suiteSettings(file: string | undefined = findSuite(workingFolder())): Promise<FoundSuite | undefined> {
  if (file === undefined) return undefined;
  const { readGateSettings } = await import("../suite/gate_settings.ts");
  const { policy, tools } = readGateSettings(readText(file, "suite"), file);
  return { dir: dirname(file), policy, toolNames: tools && Object.values(tools).flat().map(({ name }) => name) };
}

function tuning(options: GateOptions): PolicyOptions {
  const params: PolicyOptions["params"] = { ...options.params };
  const limits = { max_regressions: options.maxRegressions, max_errors: options.maxErrors };
  for (const [name, value] of Object.entries(limits)) {
    if (value === undefined) continue;
    if (name in params) {
      throw new InputError({ message: `Cannot set parameter "${name}": it is given twice`, help: "keep one" });
    }
    params[name] = value;
  }
  const packs: PolicyOptions["packs"] = [];
  if (options.gateToolDrift) packs.push("builtin:tool-drift");
  if (options.gateCallDeltas) packs.push("builtin:call-deltas");
  return { params, packs, query: options.query };
}
