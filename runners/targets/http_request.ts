import type { HttpRequest } from "../../base/host/runtime/types.ts";
import { compileJsonTemplate, compileTemplate, intoJson, type Template } from "../../base/lang/template.ts";
import { textOf, type Values } from "../../base/lang/template_values.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { isObject, type Json, tryJson } from "../../base/model/json.ts";
import { mapJson } from "../../base/model/map_json.ts";
import { compilePrompt, templateValues } from "../../suite/render_prompt.ts";
import type { Case, HttpTarget } from "../../suite/types.ts";
import { type Environment, requiredVariable } from "../environment.ts";
import { ENV_REFERENCE } from "../suite_secrets.ts";
import { firstTurn, type Turn } from "../turn.ts";
import type { PrepareOptions } from "../types.ts";

/** Every value in a URL is encoded, so this filter would do it twice. */
const OWN_ENCODING = /\|\s*urlencode\s*\}\}/g;

/** Text that goes into a URL as it is, since it may be the address itself. */
class Verbatim {
  constructor(readonly text: string) {}
}

/** A target's request, ready for any case. */
interface RequestTemplate {
  render(turn: Turn): { request: HttpRequest; prompt?: string };
  missing(testCase: Case): string[];
}

/** Compiles the URL, headers and body. Each value is inserted once, escaped for the place where it stands. */
export async function compileRequest(
  target: HttpTarget,
  environment: Environment,
  { dry }: PrepareOptions,
): Promise<RequestTemplate> {
  const { label, method } = target;
  const fromEnvironment: Record<string, unknown> = {};

  // A reference becomes one more template variable, so that case data that spells one is never expanded.
  function withVariables<T>(template: T, verbatim: boolean = false): T {
    return JSON.parse(
      JSON.stringify(template).replace(ENV_REFERENCE, (_, name) => {
        const key = `${verbatim ? "url" : "text"}_of_env_${name}`;
        const value = dry ? "" : requiredVariable(environment, name, `target "${label}"`);
        fromEnvironment[key] = verbatim ? new Verbatim(value) : value;
        return `{{${key}}}`;
      }),
    );
  }

  const type = Object.entries(target.headers).find(([name]) => name.toLowerCase() === "content-type")?.[1];
  const sendsBody = method !== "GET" && method !== "HEAD";
  const prompt = target.prompt && await compilePrompt(target.prompt);
  const url = await compileTemplate(withVariables(target.url.replace(OWN_ENCODING, "}}"), true), intoUrl);
  const headers = await compileJsonTemplate(
    withVariables(sendsBody && !type ? { ...target.headers, "content-type": "application/json" } : target.headers),
    false,
  );
  const body = sendsBody && target.body !== undefined
    ? await compileBody(withVariables(target.body), target.body_as_text, type)
    : undefined;

  function valuesOf(turn: Turn, rendered: Json | undefined): Values {
    const { messages, conversation_id } = turn;
    return {
      messages,
      conversation_id,
      ...templateValues(turn),
      ...fromEnvironment,
      ...prompt && { prompt: rendered },
    };
  }

  function missing(testCase: Case): string[] {
    const values = valuesOf(firstTurn(testCase), "");
    return [...prompt?.missing(testCase) ?? [], ...[url, headers, body].flatMap((part) => part?.missing(values) ?? [])];
  }

  function render(turn: Turn): ReturnType<RequestTemplate["render"]> {
    const { id, input, variables, messages, conversation_id } = turn;
    const rendered = prompt?.text(turn);
    const values = valuesOf(turn, target.prompt?.chat ? tryJson(rendered!) ?? rendered : rendered);
    const request: HttpRequest = {
      method,
      url: url.render(values),
      headers: headers.render(values) as HttpRequest["headers"],
    };
    if (sendsBody) {
      request.body = body?.render(values) ??
        JSON.stringify({ case: { id, input, variables }, target: { label }, messages, conversation_id });
    }
    if (!/^https?:$/.test(URL.parse(request.url)?.protocol ?? "")) {
      throw new InputError({
        message: `Cannot call target "${label}": "${request.url}" is not an HTTP address`,
        help: "start the url with http:// or https://, or with ${ENV:NAME}",
      });
    }
    try {
      new Headers(request.headers);
    } catch (error) {
      throw new Error(`Cannot call target "${label}": ${messageOf(error)}; send such a value in the body`);
    }
    return { request, prompt: rendered };
  }

  return { render, missing };
}

function intoUrl(value: unknown): string {
  return value instanceof Verbatim ? value.text : encodeURIComponent(textOf(value).toWellFormed());
}

async function compileBody(body: Json, asText: true | undefined, type: string = "application/json"): Promise<Template> {
  const isForm = /x-www-form-urlencoded/i.test(type);
  if (typeof body === "string") {
    if (isForm) return await compileTemplate(body, intoUrl);
    if (!/json/i.test(type)) return await compileTemplate(body);
    if (/^\s*(\[|\{(?!\{))/.test(body)) return await compileTemplate(body, intoJson);
  }
  const { render, missing } = await compileJsonTemplate(body, !isForm && !asText);
  const spell = (value: Json): string =>
    isForm && isObject(value)
      ? String(new URLSearchParams(Object.entries(value).map(([key, member]) => [key, textOf(member)])))
      : JSON.stringify(asText ? mapJson(value, parsedIfStructured) : value);
  return { missing, render: (values) => spell(render(values)) };
}

function parsedIfStructured(leaf: Json): Json {
  return typeof leaf === "string" && /^\s*[[{]/.test(leaf) ? tryJson(leaf) ?? leaf : leaf;
}
