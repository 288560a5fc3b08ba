import type { Flags, FlagValues, Invocation } from "../base/cli/command.ts";
import { stopOnSignal } from "../base/host/signals.ts";
import type { SamplingOptions } from "../engine/session.ts";
import { MAX_CONCURRENCY, MAX_REPEATS } from "../suite/shape.ts";
import { STORE_FLAG, SUITE_FLAGS } from "./_flags.ts";
import { progressDisplay } from "./_progress.ts";

export const RUN_FLAGS = {
  ...SUITE_FLAGS,
  repeat: { type: "count", min: 1, max: MAX_REPEATS, help: "Samples for each case (default: the suite's repeats)" },
  filter: { type: "list", value: "KEY=VALUE", help: "Only cases with this id, metadata or variable" },
  slice: { type: "list", value: "KEY", help: "Slice by this metadata or variable, in place of the suite's slices" },
  concurrency: {
    type: "count",
    min: 1,
    max: MAX_CONCURRENCY,
    help: "Samples at once (default: the suite's, or 8 and more)",
  },
  resume: { type: "boolean", help: "Go on with the last run, taking only missing and errored samples" },
  cache: { type: "boolean", help: "Reuse stored answers to identical requests" },
  "max-calls": { type: "count", help: "Refuse a run that takes more calls, graders' included" },
  shard: { type: "string", value: "I/N", help: "Run the I-th of N parts of the cases" },
  queue: { type: "string", value: "URL", help: "Have workers on this Valkey or Redis server take the samples" },
  replay: { type: "string", value: "REF", help: "Answer from that run instead of calling a model" },
  ...STORE_FLAG,
} as const satisfies Flags;

export const CONFIRM_FLAG = {
  type: "count",
  max: MAX_REPEATS,
  help: "The most further samples of a case in doubt, or 0 for none (default: the suite's, or 30)",
} as const;

/** Calls `work` with the flags as options, showing progress and turning Ctrl-C into a clean stop. */
export async function withSampling<T>(
  flags: FlagValues<typeof RUN_FLAGS>,
  { output, warn }: Pick<Invocation<Flags>, "output" | "warn">,
  work: (options: SamplingOptions) => Promise<T>,
): Promise<T> {
  using progress = progressDisplay(output);
  using stop = stopOnSignal();
  const options = { ...flags, slices: flags.slice, maxCalls: flags["max-calls"] };
  return await work({ ...options, signal: stop.signal, onWarning: warn, onProgress: progress.show });
}
