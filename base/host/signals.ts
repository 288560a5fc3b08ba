// Agents have a process group of their own, so a closed terminal would otherwise leave them running.
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns Ctrl-C or a CI job's cancellation into an abort, so that work stops cleanly. A second one exits at once. */
export function stopOnSignal(): Disposable & { signal: AbortSignal } {
  const stop = new AbortController();
  const onSignal = (): void => stop.signal.aborted ? Deno.exit(2) : stop.abort();
  for (const name of STOP_SIGNALS) Deno.addSignalListener(name, onSignal);
  return {
    signal: stop.signal,
    [Symbol.dispose]: () => STOP_SIGNALS.forEach((name) => Deno.removeSignalListener(name, onSignal)),
  };
}
