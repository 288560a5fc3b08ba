import { runtime } from "./runtime.ts";

// Agents have a process group of their own, so a closed terminal would otherwise leave them running.
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns Ctrl-C or a CI job's cancellation into an abort, so that work stops cleanly. A second one exits at once. */
export function stopOnSignal(): Disposable & { signal: AbortSignal } {
  const stop = new AbortController();
  const onSignal = (): void => stop.signal.aborted ? runtime.exit(2) : stop.abort();
  const listeners = STOP_SIGNALS.map((name) => runtime.onSignal(name, onSignal));
  return { signal: stop.signal, [Symbol.dispose]: () => listeners.forEach((listener) => listener[Symbol.dispose]()) };
}
