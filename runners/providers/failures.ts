import { InputError } from "../../base/model/errors.ts";
import { asText } from "../../base/model/json.ts";
import type { Provider } from "../../base/model/provider.ts";
import { clip } from "../../base/model/text.ts";
import { mayPass, type Received, Transient } from "../send.ts";
import type { Endpoint } from "./endpoint.ts";
import { type AnyJson, listOf } from "./model_api.ts";

type Response = Omit<Received, "latency_ms">;

const EMPTY_QUOTA =
  /^(insufficient_quota|credit_balance_exhausted|billing_error|\w+_(spend|usage)_limit_(exceeded|reached)|budget_exceeded|\w+PerDay[\w-]*)$/;
const PASSING_FAULT = /^(server_error|api_error|overloaded_error|rate_limit_\w+|timeout\w*)$/;
const NO_SUCH_MODEL = /^(model_not_found|model_decommissioned|invalid_model|unknown_model|DeploymentNotFound)$/;

/** What some services say only in words, under status 400. */
const SAYS_NO_CREDIT = /credit balance is too low/;
const SAYS_BAD_KEY = /API key (not valid|expired)|Incorrect API key/;
const SAYS_NO_MODEL =
  /model identifier is invalid|on-demand throughput|not a valid model|Invalid model name|^Model not found/;
/** OpenRouter's 404 for a model that exists, and cannot take this one input. */
const SAYS_NOT_THIS_INPUT = /No endpoints found that support \w+ input/;

/** A service's complaint, whatever its form. */
interface Complaint {
  error: AnyJson;
  /** That of the error, where one comes under status 200. */
  status: number;
  codes: string[];
  detail: string;
  /** Completes "Cannot call …: ". */
  reason: string;
}

function complaintIn(received: Response, body: AnyJson): Complaint | undefined {
  const ok = received.status >= 200 && received.status < 300;
  const error = errorIn(Array.isArray(body) ? body[0] : body) ?? (!ok && body?.message ? body : undefined);
  if (ok && !error) return undefined;
  const detail = [error?.message ?? error ?? received.text, error?.metadata?.raw].filter(Boolean).map(asText).join(
    ": ",
  );
  const quotas = listOf(error?.details).flatMap((detail) => listOf(detail?.violations)).map((quota) => quota?.quotaId);
  return {
    error,
    status: ok && Number(error.code) >= 400 ? Number(error.code) : received.status,
    codes: [error?.type, error?.code, error?.details?.error_code, ...quotas].filter(Boolean),
    detail,
    reason: `it answered ${received.status}${ok ? " with an error" : ""}${detail && `: ${clip(detail, 500)}`}`,
  };
}

/** The error that stops a run whose provider has no such model, or no such API at that address. */
export function missingModel(
  received: Response,
  body: AnyJson,
  endpoint: Endpoint,
  { model }: Provider,
): InputError | undefined {
  const complaint = complaintIn(received, body);
  if (!complaint) return undefined;
  const { status, codes, detail, reason } = complaint;
  const isMissing = codes.some((code) => NO_SUCH_MODEL.test(code)) || (status === 400 && SAYS_NO_MODEL.test(detail)) ||
    (status === 404 && !SAYS_NOT_THIS_INPUT.test(detail));
  if (!isMissing) return undefined;
  const help = `check the provider's base_url${model ? `, and that it still serves the model "${model}"` : ""}`;
  return new InputError({ message: `Cannot call ${endpoint.name}: ${reason}`, help });
}

/**
 * Why a response is no answer, if it is none: an `InputError` when no later request can succeed either, a `Transient`
 * when this one may, and otherwise an `Error`. A failure can come under status 200.
 */
export function failureOf(received: Response, body: AnyJson, endpoint: Endpoint): Error | undefined {
  const complaint = complaintIn(received, body);
  if (!complaint) return undefined;
  const { headers } = received;
  const { error, status, codes, detail, reason } = complaint;
  const fatal = (help: string): Error => new InputError({ message: `Cannot call ${endpoint.name}: ${reason}`, help });

  if (
    codes.some((code) => EMPTY_QUOTA.test(code)) || (status === 402 && !headers.has("retry-after")) ||
    (status === 400 && SAYS_NO_CREDIT.test(detail))
  ) return fatal("the account has no quota left: add credit or raise its limit, then go on with --resume");
  // OpenRouter also answers 403 to one input that moderation flagged, and says why in the metadata.
  if (status === 401 || (status === 403 && !error?.metadata) || (status === 400 && SAYS_BAD_KEY.test(detail))) {
    return fatal(helpWithAccess(endpoint));
  }
  const advice = headers.get("x-should-retry");
  const unexplained = status < 300 && (codes.length === 0 || codes.some((code) => PASSING_FAULT.test(code)));
  const retry = advice ? advice === "true" : mayPass(status) || status === 402 || unexplained;
  return retry ? new Transient(reason, withRetryDelay(received, error)) : new Error(reason);
}

function helpWithAccess({ api_key_env, signs_in }: Endpoint): string {
  if (signs_in) return "check that the account that you signed in with may call this model";
  return api_key_env ? `check the key in ${api_key_env}` : "name the variable that holds its key in api_key_env";
}

/** Google says in the body how long to wait, like `37s`. */
function withRetryDelay(received: Response, error: AnyJson): Response {
  const seconds = parseFloat(listOf(error?.details).find((detail) => detail?.retryDelay)?.retryDelay);
  return seconds >= 0 ? { ...received, headers: new Headers({ "retry-after": String(seconds) }) } : received;
}

export function errorIn(body: AnyJson): AnyJson {
  const choice = body?.choices?.[0];
  if (body?.error || choice?.error) return body.error || choice.error;
  const ending = choice?.finish_reason ?? body?.stop_reason ?? body?.status;
  return /^(error|failed|cancelled|schema_enforcement_failed)$/.test(ending)
    ? `the response ended as "${ending}"`
    : undefined;
}
