export function traceOfSpans(_s: unknown[]): import("./types.ts").Trace | undefined {
  return undefined;
}
