import type { Flags } from "../base/cli/command.ts";

export const STORE_FLAG = {
  store: { type: "string", value: "DIR", help: "Where runs and baselines are kept (default: .driftgate)" },
} as const satisfies Flags;

export const ONLY_TARGET_FLAG = {
  target: { type: "string", short: "t", value: "LABEL", help: "Only this target" },
} as const satisfies Flags;

export const SUITE_FLAGS = {
  config: { type: "string", short: "c", value: "FILE", help: "The suite (default: driftgate.yaml)" },
  registry: { type: "string", value: "DIR", help: "The prompt registry (default: prompt-registry beside the suite)" },
} as const satisfies Flags;

export const REF_HELP =
  "A run is named by latest, previous, its id or the start of it, a target's label, baseline:NAME or an exported file.";
