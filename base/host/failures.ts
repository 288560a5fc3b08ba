import { runtime } from "./runtime.ts";

/** The system's name for a failure, like `ENOENT`. Every runtime gives the same one, whatever words it uses. */
export function failureCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** The runtime was started without the permission that a call needs. */
export function lacksPermission(error: unknown): boolean {
  return runtime.wasDenied(error);
}
