import { InputError } from "../../base/model/errors.ts";
import type { Provider } from "../../base/model/provider.ts";
import { formatSpokenBy, serviceOf } from "../../base/model/services.ts";

type Variables = Record<string, string>;

/** Where a provider's requests go. */
export interface Address {
  host: string;
  /** `path` is that of an API, like `/chat/completions`, and may have a query. */
  url(path: string): string;
}

/** Throws an `InputError` when the provider and the environment do not say where the service is. */
export function addressOf(provider: Provider, variables: Variables): Address {
  const { base_url_envs = [], base_url: usual } = serviceOf(provider);
  const given = provider.base_url ?? base_url_envs.map((name) => variables[name]).find(Boolean);
  const base = URL.parse(given ?? usual ?? regionalUrl(provider, variables) ?? "");
  if (!base || !/^https?:$/.test(base.protocol)) {
    const example = provider.type === "azure" ? "https://NAME.openai.azure.com" : "http://localhost:11434/v1";
    const problem = given === undefined ? "it has no base_url" : "its base_url is not an HTTP address";
    throw unusable(provider, problem, `write it like "base_url: ${example}"`);
  }
  const pathTo = routeOf(provider, base.pathname.replace(/\/+$/, ""), variables);
  return {
    host: base.host,
    url(path) {
      const whole = pathTo(path);
      return base.origin + whole + (whole.includes("?") ? base.search.replace("?", "&") : base.search);
    },
  };
}

/** The region of Bedrock or Vertex. It becomes part of a host's name, so it must not be able to name another. */
export function regionOf(provider: Provider, variables: Variables): string {
  const region = provider.region ??
    (provider.type === "vertex"
      ? variables.GOOGLE_CLOUD_LOCATION || "global"
      : variables.AWS_REGION || variables.AWS_DEFAULT_REGION);
  if (!region) throw unusable(provider, "it has no region", 'add "region: us-east-1", or set AWS_REGION');
  if (/^[a-z\d-]+$/.test(region)) return region;
  throw unusable(provider, `"${region}" is no region`, "write it in lower-case letters, digits and hyphens");
}

function regionalUrl(provider: Provider, variables: Variables): string | undefined {
  if (provider.type !== "bedrock" && provider.type !== "vertex") return undefined;
  const region = regionOf(provider, variables);
  if (provider.type === "bedrock") return `https://bedrock-runtime.${region}.amazonaws.com`;
  if (region === "global") return "https://aiplatform.googleapis.com";
  const spansRegions = region === "us" || region === "eu";
  return spansRegions
    ? `https://aiplatform.${region}.rep.googleapis.com`
    : `https://${region}-aiplatform.googleapis.com`;
}

/** `root` is the path of the base URL. People write it with or without the part that names the API's version. */
function routeOf(provider: Provider, root: string, variables: Variables): (path: string) => string {
  const [, unversioned, version] = /^(.*?)(?:\/(v1(?:alpha|beta1?)?))?$/.exec(root)!;
  switch (provider.type) {
    case "anthropic":
      return (path) => unversioned + path;
    case "ollama":
      return (path) => unversioned + (path.startsWith("/api/") ? path : `/v1${path}`);
    case "gemini":
      return (path) => `${unversioned}/${provider.api_version ?? version ?? "v1beta"}${path}`;
    case "vertex": {
      const isClaude = formatSpokenBy(provider) === "anthropic";
      const usual = isClaude ? "v1" : "v1beta1";
      const start = `${unversioned}/${provider.api_version ?? version ?? usual}${vertexScope(provider, variables)}`;
      if (isClaude) return () => `${start}/publishers/anthropic/models/${provider.model}:rawPredict`;
      // A tuned model is named `endpoints/ID`, and has no publisher.
      return (path) => start + (path.startsWith("/models/") ? `/publishers/google${path}` : path);
    }
    case "azure":
      if (/\/deployments\//.test(root)) {
        const help = 'end it at the host, name the deployment in "model", and the version in "api_version"';
        throw unusable(provider, "its base_url names a deployment", help);
      }
      if (!provider.model && /^\d/.test(provider.api_version ?? "")) {
        throw unusable(provider, "this api_version has the deployment in the address", 'name it in "model"');
      }
      return (path) => `${unversioned.replace(/\/openai$/, "")}/openai${azurePath(provider, path)}`;
    default:
      return (path) => root + path;
  }
}

/** A key stands for its project. */
function vertexScope(provider: Provider, variables: Variables): string {
  if (provider.api_key_env && !provider.project) return "";
  const project = provider.project ?? variables.GOOGLE_CLOUD_PROJECT;
  if (!project) throw unusable(provider, "it has no project", 'add "project: ID", or set GOOGLE_CLOUD_PROJECT');
  return `/projects/${encodeURIComponent(project)}/locations/${regionOf(provider, variables)}`;
}

/** The dated versions of the API name the deployment in the path, except for Responses. */
function azurePath({ api_version, model }: Provider, path: string): string {
  if (!api_version || api_version === "v1") return `/v1${path}`;
  const versioned = `${path}${path.includes("?") ? "&" : "?"}api-version=${encodeURIComponent(api_version)}`;
  if (!/^\d/.test(api_version)) return `/v1${versioned}`;
  return path.startsWith("/responses") ? versioned : `/deployments/${encodeURIComponent(model!)}${versioned}`;
}

/** The error for a provider whose settings rule out every call. */
export function unusable({ type }: Provider, problem: string, help: string): InputError {
  return new InputError({ message: `Cannot call the ${type} provider: ${problem}`, help });
}
