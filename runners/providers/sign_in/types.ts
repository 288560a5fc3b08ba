import type { HttpRequest } from "../../../base/host/runtime/types.ts";

/** A cloud's own way to let a request in. Its library keeps what it has fetched, and renews that in time. */
export interface Credentials {
  /** The headers to add to the request, and the values in them or behind them that must be kept secret. */
  authorize(request: HttpRequest): Promise<{ headers: Record<string, string>; secrets: (string | undefined)[] }>;
}
