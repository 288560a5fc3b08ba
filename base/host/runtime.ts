import { denoRuntime } from "./runtime/deno.ts";
import { nodeRuntime } from "./runtime/node.ts";
import type { Runtime } from "./runtime/types.ts";

/** The one place that asks which runtime this is. Deno does not use Node's built-ins, which are slow to load there. */
export const runtime: Runtime = "Deno" in globalThis ? denoRuntime() : nodeRuntime();
