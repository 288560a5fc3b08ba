import { resolve } from "node:path";
import type { AssertionSpec } from "../assertions/types.ts";
import { editText, textToEdit } from "../base/host/edit_file.ts";
import { exists } from "../base/host/files.ts";
import { displayPath, realPath, workingFolder } from "../base/host/paths.ts";
import { InputError, Refusal } from "../base/model/errors.ts";
import type { JsonObject } from "../base/model/json.ts";
import { nearest } from "../base/model/nearest.ts";
import { findPrivate, masked, type Masks, SECRET } from "../base/secrets/mask.ts";
import { findSuite } from "../suite/find_suite.ts";
import { loadSuite } from "../suite/load_suite.ts";
import { withCase } from "./append_case.ts";
import { describeCalls, type IncidentCheck, toolsCalled } from "./check_incident.ts";
import { cannotAdd } from "./errors.ts";
import { type Incident, readIncident } from "./incident.ts";
import { asPromptfooTest, promptfooConfigAt } from "./promptfoo_case.ts";
import { recordedStubs } from "./recorded_stubs.ts";
import { type Script, scriptOf } from "./script.ts";
import { fitOf, PROMPTFOO_FIT } from "./suite_fit.ts";

/** Where an incident is, what must hold from now on, and where the case goes. */
export interface AddCaseOptions {
  /** Trace files, or one reference to a run. */
  from: string[];
  /** The id of the trace or the case, when there are several. */
  pick?: string;
  /** The incident must fail at least one. */
  assertions: AssertionSpec[];
  /** A dataset, which is created if need be. The default is the suite's own `cases`. */
  to?: string;
  /** The default is `incident-` and the incident's own id. */
  id?: string;
  /** In place of the incident's own. */
  input?: string;
  /** The turn of a conversation that the assertions are about, and with which the case ends. Counts from 1. */
  turn?: number;
  /** Whether the recorded tool results become stubs, where the targets can use them. The default is true. */
  stubs?: boolean;
  /** Beside the incident's own. */
  variables?: JsonObject;
  metadata?: JsonObject;
  /** Leaves personal data as it is. Secrets are masked all the same. */
  keepPersonalData?: boolean;
  /** Adds a case that the incident passes. */
  force?: boolean;
  /** Writes nothing. */
  dryRun?: boolean;
  /** The suite file. The default is the one in the working directory. */
  config?: string;
  /** The store's folder, when `from` names a run. */
  store?: string;
}

/** The case that was added, or would be. */
export interface AddedCase {
  file: string;
  written: boolean;
  case: JsonObject;
  /** How many values of each kind were masked. */
  masked: Record<string, number>;
  /** How the incident itself fares. */
  checks: IncidentCheck[];
  /** What may keep the case from catching the incident again. */
  warnings: string[];
  /** Whether the suite now runs the case. Absent when nothing was written, or no suite loads. */
  in_suite?: boolean;
}

/** Turns a trace or a stored sample into a case. Refuses one that would not have caught that very incident. */
export async function addCase(options: AddCaseOptions): Promise<AddedCase> {
  const suiteFile = options.config ?? findSuite(workingFolder());
  const promptfoo = promptfooConfigAt(options.to) ?? promptfooConfigAt(suiteFile);
  const named = options.to ?? suiteFile;
  const destination = named === promptfoo?.file ? promptfoo?.testsFile : named;
  if (destination === undefined) throw cannotAdd("this folder has no suite", 'name a dataset with "--to FILE"');
  if (options.config !== undefined && !exists(options.config)) throw cannotAdd(`${options.config} does not exist`);
  const path = exists(destination) ? realPath(destination) : resolve(destination);

  const recorded = await readIncident(options.from, options.pick, options.store);
  const unmasked = await scriptOf(recorded, options, promptfoo ? PROMPTFOO_FIT : await fitOf(suiteFile));
  const metadata = { ...recorded.metadata, origin: "incident", ...options.metadata };
  const variables = { ...recorded.variables, ...options.variables };
  const said = unmasked.turns?.map(({ input }) => input) ?? unmasked.input;
  const results = unmasked.steps.map(({ output }) => output);
  const masks = await findPrivate([said, variables, metadata, recorded.origin, results]);
  for (const [text, { kind }] of masks) if (options.keepPersonalData && kind !== SECRET) masks.delete(text);
  const [incident, script, assertions] = masked(
    [{ ...recorded, variables, metadata }, unmasked, options.assertions] as const,
    masks,
  );
  const id = options.id ?? defaultId(incident);
  await refuseUnfit(id, incident, script, assertions);
  const nativeCase = caseOf(id, incident, script);
  const testCase = promptfoo ? await asPromptfooTest(nativeCase, promptfoo) : nativeCase;

  const { checks } = script;
  if (checks.every((check) => check.passed) && !options.force) {
    const help = `${describeCalls(incident)}. Say what went wrong, or use --force to add it all the same`;
    throw new Refusal(`Cannot add case "${id}": the incident passes it, so it would not have been caught`, help);
  }
  const warnings = checks.flatMap(({ assertion, passed }) =>
    passed ? `The incident passes ${assertion}, so that would not have caught it: ${describeCalls(incident)}` : []
  );
  warnings.push(...script.warnings);
  if (!options.force) refuseMisspeltTools(id, incident, assertions);
  const taken = await idsInSuite(suiteFile);
  const edit = (before: string): string => {
    const { text, ids } = withCase(before, path, testCase);
    if (!ids.includes(id) && !taken?.includes(id)) return text;
    throw new Refusal(`Cannot add case "${id}": there is already a case with that id`, "give it another with --id");
  };
  if (options.dryRun) edit(textToEdit(path, "dataset"));
  else await editText(path, "dataset", edit);
  const in_suite = options.dryRun ? undefined : (await idsInSuite(suiteFile))?.includes(id);
  return {
    file: displayPath(path),
    written: !options.dryRun,
    case: testCase,
    masked: countByKind(masks),
    checks,
    warnings,
    in_suite,
  };
}

/** A long hexadecimal id is cut to eight digits. */
function defaultId({ id }: Incident): string {
  const short = /^[\da-f]{16,}$/.test(id) ? id.slice(0, 8) : id;
  return `incident-${short.replace(/[^\p{L}\d_-]+/gu, "-")}`;
}

async function refuseUnfit(id: string, incident: Incident, script: Script, assertions: AssertionSpec[]): Promise<void> {
  if (id.trim() === "") throw cannotAdd("its id is empty");
  if (script.input === undefined && !script.turns && !unlessEmpty(incident.variables)) {
    throw cannotAdd("the incident did not record its input", 'give it with "--input TEXT"');
  }
  if (assertions.length === 0) {
    throw cannotAdd(
      "it would check nothing",
      `${describeCalls(incident)}. Say what went wrong, as with --forbid-tool NAME`,
    );
  }
  if ([...(await findPrivate(assertions)).values()].some(({ kind }) => kind === SECRET)) {
    throw cannotAdd(
      "an assertion holds a secret",
      `forbid its form instead: --assert '{type: not_regex, value: "sk-\\\\w+"}'`,
    );
  }
}

function caseOf(id: string, { origin, variables, metadata }: Incident, script: Script): JsonObject {
  const { input, turns, assertions, steps } = script;
  const asked = { input, turns, variables: unlessEmpty(variables), metadata };
  const rest = { assertions: unlessEmpty(assertions), stubs: unlessEmpty(recordedStubs(steps)) };
  return JSON.parse(JSON.stringify({ id, description: `From ${origin}`, ...asked, ...rest }));
}

function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return Object.keys(value ?? {}).length > 0 ? value : undefined;
}

/** A misspelt prohibition passes for ever, and another assertion that fails would hide that. */
function refuseMisspeltTools(id: string, incident: Incident, specs: AssertionSpec[]): void {
  const called = toolsCalled(incident);
  const forbidden = forbiddenTools(specs);
  for (const name of forbidden.filter((name) => !called.includes(name))) {
    const meant = nearest(name, called);
    if (meant === undefined || forbidden.includes(meant)) continue;
    const help = `did you mean "${meant}"? If not, use --force`;
    throw new Refusal(`Cannot add case "${id}": it forbids "${name}", which the incident never called`, help);
  }
}

function forbiddenTools(specs: AssertionSpec[]): string[] {
  return specs.flatMap((spec) => spec?.type === "tool_not_called" && typeof spec.name === "string" ? spec.name : []);
}

/** A suite that has no case yet does not load, and must still be able to get its first. */
async function idsInSuite(file: string | undefined): Promise<string[] | undefined> {
  try {
    return file === undefined ? undefined : (await loadSuite(file)).cases.map(({ id }) => id);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

function countByKind(masks: Masks): Record<string, number> {
  const byKind = Map.groupBy(masks.values(), ({ kind }) => kind);
  return Object.fromEntries(Array.from(byKind, ([kind, values]) => [kind, values.length]));
}
