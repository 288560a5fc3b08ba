import { compileScript, type Script } from "../../base/lang/script.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { asText, isObject, type Json, tryExact } from "../../base/model/json.ts";
import type { RawReply } from "../../base/model/sample.ts";
import { clip } from "../../base/model/text.ts";
import type { HttpTarget } from "../../suite/types.ts";
import { asOutput, readEvidence, readReply, unreadableReply } from "../../traces/read_reply.ts";
import type { Environment } from "../environment.ts";
import { mayPass, openSender, type Received, Transient } from "../send.ts";
import { ENV_REFERENCE } from "../suite_secrets.ts";
import type { PrepareOptions, Runner } from "../types.ts";
import { compileRequest } from "./http_request.ts";

/** Sends one request for each sample. */
export async function openHttpTarget(
  target: HttpTarget,
  environment: Environment,
  options: PrepareOptions,
): Promise<Runner> {
  const name = `target "${target.label}"`;
  const { render: requestOf, missing } = await compileRequest(target, environment, options);
  const { transform: code, ...paths } = target.response;
  const transform = code === undefined ? undefined : compileResponseTransform(code, name, environment.dir);
  const keys = Array.from(asText(target.headers).matchAll(ENV_REFERENCE), ([, variable]) => variable);
  const repeatable = target.retry ?? false;

  function accept(received: Received): Received {
    const { status, text, see_other } = received;
    if (see_other || (status >= 200 && status < 300) || target.accept_status?.includes(status)) return received;
    const reason = `it answered ${status}${text.trim() && `: ${clip(text, 500)}`}`;
    if (status === 401 && keys.length > 0) {
      throw new InputError({
        message: `Cannot call ${name}: ${reason}`,
        help: `check the value of ${keys.join(" and ")}`,
      });
    }
    // Only a 429 says that the service did not act.
    throw status === 429 || (repeatable && mayPass(status)) ? new Transient(reason, received) : new Error(reason);
  }
  const send = openSender(environment, { name, timeout_ms: target.timeout_ms, repeatable, read: accept });

  async function read({ text, status, headers }: Received, vars: Json): Promise<RawReply> {
    const json = tryExact(text);
    // A service's own "trace" may be anything, such as an id. It counts unasked only as a list.
    const unasked = paths.trace_path === undefined && isObject(json) && !Array.isArray(json.trace);
    const found = unasked ? { ...paths, trace_path: null } : paths;
    if (transform) {
      const context = { vars, response: { status, headers: Object.fromEntries(headers) } };
      const value = await transform(json, text, context);
      if (isObject(value) && value.error) throw new Error(`Cannot call ${name}: ${clip(asText(value.error), 500)}`);
      const output = isObject(value) && "output" in value ? value.output : value;
      if (output === undefined || output === null) {
        throw unreadableReply(`the response transform gave no value\nbody: ${clip(text, 500)}`);
      }
      // As in promptfoo, where assertions read it as `context.metadata`.
      const state = isObject(value) && "output" in value ? value.metadata : undefined;
      return { ...readEvidence(json ?? null, found, asOutput(output)), ...state !== undefined && { state } };
    }
    try {
      if (json === undefined && paths.output_path !== "") throw unreadableReply("it is not JSON");
      return readReply(json ?? text, found);
    } catch (error) {
      const help = 'set response.output_path to where the output is, or to "" for the whole body';
      throw new Error(`${messageOf(error)}\nbody: ${clip(text, 500)}\nhelp: ${help}`);
    }
  }

  return {
    missing,
    async answer(testCase, _repeat, signal) {
      const { request, prompt } = requestOf(testCase);
      let received = await send(request, signal);
      if (received.see_other) {
        // The service has acted, so from here on only the request for its result may be retried.
        const result = await send({ url: received.see_other, method: "GET", headers: request.headers }, signal);
        received = { ...result, latency_ms: received.latency_ms + result.latency_ms };
      }
      return { ...await read(received, testCase.variables), latency_ms: received.latency_ms, prompt };
    },
    request: (testCase) => [requestOf(testCase).request, target.response, target.accept_status],
  };
}

function compileResponseTransform(code: string, name: string, dir: string): Script {
  try {
    return compileScript(code, ["json", "text", "context"], dir);
  } catch (error) {
    throw new InputError({ message: `Cannot compile the response transform of ${name}: ${messageOf(error)}` });
  }
}
