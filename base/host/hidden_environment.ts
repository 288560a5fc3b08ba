import process from "node:process";

/** Runs a library's synchronous code with an empty environment, so that it needs no permission to look there. */
export function withHiddenEnvironment<T>(action: () => T): T {
  const { env } = process;
  process.env = {};
  try {
    return action();
  } finally {
    process.env = env;
  }
}
