import { finishedBefore } from "../../base/model/calls.ts";
import type { Run } from "../../base/model/run.ts";
import { compareRuns } from "../../change/compare_runs.ts";
import { hasSideEffects } from "../../change/tool_facts.ts";
import type { CallArgument, ToolCall } from "../../change/types.ts";

/** A call of a passing sample. */
export interface SeenCall extends ToolCall {
  /** The same for the calls of one sample, and for no other, in whichever run. */
  sampleKey: string;
  /** The calls of its sample that had finished by then. */
  before(): SeenCall[];
  leaves: CallArgument[];
}

/** What the passing samples of some runs did. */
export interface Observations {
  /** How many samples passed and recorded their calls. */
  samples: number;
  calls: SeenCall[];
  /** The calls of each tool that has, or may have, side effects. */
  writes: Map<string, SeenCall[]>;
  /** Those of `writes` that no suite gives an effect. */
  guessedWrites: string[];
}

/** A tool with no declared effect is taken for a write, unless its name has one of these words. */
const READING_WORDS = new Set(
  ("get list search find read lookup look fetch query check verify view show describe retrieve calculate count " +
    "think").split(" "),
);

export function observe(runs: Run[]): Observations {
  const samples = runs.flatMap(passingSamples);
  const calls = samples.flat();
  const writes = Map.groupBy(calls.filter(isWrite), ({ tool }) => tool);
  const guessedWrites = [...writes].filter(([, [{ effect }]]) => effect === "unknown").map(([tool]) => tool);
  return { samples: samples.length, calls, writes: new Map([...writes].sort(byName)), guessedWrites };
}

/** The call did not end in an error, nor was it refused. */
export function wentThrough({ status }: ToolCall): boolean {
  return status === undefined || status === "ok";
}

/** How many samples made these calls. */
export function supportOf(calls: SeenCall[]): number {
  return new Set(calls.map(({ sampleKey }) => sampleKey)).size;
}

/** The words of a name in any style: `getUser`, `get_user` or `get-user`. */
export function wordsOf(name: string): string[] {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function isWrite({ tool, effect }: ToolCall): boolean {
  return effect === "unknown" ? !wordsOf(tool).some((word) => READING_WORDS.has(word)) : hasSideEffects(effect);
}

function byName([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}

/** The calls of each, as a rule will see them. A sample whose record lacks calls or arguments teaches nothing. */
function passingSamples(run: Run): SeenCall[][] {
  const change = compareRuns(run, run, { reads: ["arguments", "origins", "samples"] });
  const keyOf = ({ case_id, form, sample }: Pick<ToolCall, "case_id" | "form" | "sample">) =>
    `${run.header.id} ${form} ${sample} ${case_id}`;
  const callsBySample = Map.groupBy(change.calls, keyOf);
  const leavesByCall = Map.groupBy(change.arguments!, (leaf) => `${leaf.step} ${keyOf(leaf)}`);

  return change.samples!.flatMap(({ case_id, form, index, passed, unknown_fields }) => {
    const sampleKey = keyOf({ case_id, form, sample: index });
    const calls = callsBySample.get(sampleKey) ?? [];
    if (!passed || unknown_fields || calls.some((call) => call.unknown_fields?.includes("args"))) return [];
    const finished = finishedBefore(calls);
    const seen: SeenCall[] = calls.map((call, i) => ({
      ...call,
      sampleKey,
      before: () => seen.slice(0, finished[i]),
      leaves: leavesByCall.get(`${call.step} ${sampleKey}`) ?? [],
    }));
    return [seen];
  });
}
