/** Runs `action` with a signal that aborts with `signal`, or with an error after `ms`. */
export async function withDeadline<T>(
  ms: number,
  signal: AbortSignal,
  action: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const attempt = new AbortController();
  const abort = (): void => attempt.abort(signal.reason);
  const timer = setTimeout(() => attempt.abort(new Error(`it timed out after ${ms} ms`)), ms);
  signal.addEventListener("abort", abort);
  try {
    return await action(attempt.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** Rejects as soon as `signal` aborts, for work that does not watch it. */
export async function orAbort<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  try {
    return await Promise.race([aborted.promise, work]);
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  await orAbort(new Promise((wake) => timer = setTimeout(wake, ms)), signal).finally(() => clearTimeout(timer));
}

export function millisecondsSince(start: number): number {
  return Math.round((performance.now() - start) * 10) / 10;
}
