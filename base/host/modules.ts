/** The exports of a user's JavaScript or TypeScript file. */
export function requireFile(path: string): Record<string, unknown> {
  return globalThis.process.getBuiltinModule("node:module").createRequire(path)(path);
}
