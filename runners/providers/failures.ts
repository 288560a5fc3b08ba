import { InputError } from "../../base/model/errors.ts";
import { asText } from "../../base/model/json.ts";
import { clip } from "../../base/model/text.ts";
import { mayPass, type Received, Transient } from "../send.ts";
import type { Endpoint } from "./endpoint.ts";
import type { AnyJson } from "./model_api.ts";

const EMPTY_QUOTA =
  /^(insufficient_quota|credit_balance_exhausted|billing_error|\w+_(spend|usage)_limit_(exceeded|reached))$/;
const PASSING_FAULT = /^(server_error|api_error|overloaded_error|rate_limit_\w+|timeout\w*)$/;

/**
 * Why a response is no answer, if it is none: an `InputError` when no later request can succeed either, a `Transient`
 * when this one may, and otherwise an `Error`. A failure can come under status 200.
 */
export function failureOf(
  received: Omit<Received, "latency_ms">,
  body: AnyJson,
  endpoint: Endpoint,
): Error | undefined {
  const { headers, text } = received;
  const ok = received.status >= 200 && received.status < 300;
  const error = errorIn(Array.isArray(body) ? body[0] : body);
  if (ok && !error) return undefined;

  const status = ok && Number(error.code) >= 400 ? Number(error.code) : received.status;
  const detail = [error?.message ?? error ?? text, error?.metadata?.raw].filter(Boolean).map(asText).join(": ");
  const reason = `it answered ${received.status}${ok ? " with an error" : ""}${detail && `: ${clip(detail, 500)}`}`;
  const codes: string[] = [error?.type, error?.code, error?.details?.error_code];
  const fatal = (help: string): Error => new InputError({ message: `Cannot call ${endpoint.name}: ${reason}`, help });

  if (
    codes.some((code) => EMPTY_QUOTA.test(code)) || (status === 402 && !headers.has("retry-after")) ||
    (status === 400 && /credit balance is too low/.test(detail))
  ) return fatal("the account has no quota left: add credit or raise its limit, then go on with --resume");
  // OpenRouter also answers 403 to one input that moderation flagged, and says why in the metadata.
  if (status === 401 || (status === 403 && !error?.metadata)) {
    return fatal(
      endpoint.api_key_env
        ? `check the key in ${endpoint.api_key_env}`
        : "name the variable that holds its key in api_key_env",
    );
  }
  const advice = headers.get("x-should-retry");
  const unexplained = status < 300 && (!codes.some(Boolean) || codes.some((code) => PASSING_FAULT.test(code)));
  const retry = advice ? advice === "true" : mayPass(status) || status === 402 || unexplained;
  return retry ? new Transient(reason, received) : new Error(reason);
}

export function errorIn(body: AnyJson): AnyJson {
  const choice = body?.choices?.[0];
  if (body?.error || choice?.error) return body.error || choice.error;
  const ending = choice?.finish_reason ?? body?.stop_reason ?? body?.status;
  return /^(error|failed|cancelled|schema_enforcement_failed)$/.test(ending)
    ? `the response ended as "${ending}"`
    : undefined;
}
