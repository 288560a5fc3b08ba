/** Synchronous work was stopped. */
export class TimeLimitError extends Error {}

let guard: ((action: () => unknown, timeout: number) => unknown) | undefined;

/** Runs synchronous work, and stops it after `ms`. Only the first call is slow: it loads `node:vm`. */
export function withTimeLimit<T>(ms: number, what: string, action: () => T): T {
  if (!guard) {
    const vm = globalThis.process.getBuiltinModule("node:vm");
    const [context, script] = [vm.createContext({}), new vm.Script("action()")];
    guard = (action, timeout) => script.runInContext(Object.assign(context, { action }), { timeout });
  }
  try {
    return guard(action, ms) as T;
  } catch (error) {
    if ((error as { code?: string })?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new TimeLimitError(`${what} was stopped after ${ms} ms`);
  }
}
