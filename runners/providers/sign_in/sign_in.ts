import type { HttpRequest } from "../../../base/host/runtime/types.ts";
import { orAbort, withDeadline } from "../../../base/host/waiting.ts";
import { InputError, messageOf } from "../../../base/model/errors.ts";
import type { Provider } from "../../../base/model/provider.ts";
import { clip } from "../../../base/model/text.ts";
import type { Environment } from "../../environment.ts";
import { regionOf } from "../address.ts";
import type { Endpoint } from "../endpoint.ts";
import { awsCredentials } from "./aws.ts";
import { azureCredentials } from "./azure.ts";
import { googleCredentials } from "./google.ts";
import type { Credentials } from "./types.ts";

const TIMEOUT_MS = 60_000;

interface Cloud {
  open(provider: Provider, environment: Environment): Promise<Credentials>;
  help: string;
}

const CLOUDS: Record<string, Cloud> = {
  azure: {
    open: (_, { variables }) => azureCredentials(variables),
    help: 'set AZURE_OPENAI_API_KEY, or AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET, or run "az login"',
  },
  bedrock: {
    open: (provider, { variables }) => awsCredentials(variables, regionOf(provider, variables)),
    help: "set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE",
  },
  vertex: {
    open: ({ project }, environment) =>
      googleCredentials(environment, project ?? environment.variables.GOOGLE_CLOUD_PROJECT),
    help: 'set GOOGLE_APPLICATION_CREDENTIALS, or run "gcloud auth application-default login"',
  },
};

/**
 * Signs in to the provider's cloud, and gives a function that lets a request in. It is called for each attempt, since
 * tokens and signatures expire. Both throw an `InputError` when there are no credentials that work.
 */
export async function signIn(
  provider: Provider,
  endpoint: Endpoint,
  environment: Environment,
): Promise<(request: HttpRequest, signal: AbortSignal) => Promise<HttpRequest>> {
  const { scrubber } = environment;
  const { open, help } = CLOUDS[provider.type];
  const opening = open(provider, environment);
  const known = new Set<string>();

  async function authorize(request: HttpRequest, signal: AbortSignal): Promise<HttpRequest> {
    try {
      const asked = opening.then((credentials) => credentials.authorize(request));
      const { headers, secrets } = await withDeadline(TIMEOUT_MS, signal, (deadline) => orAbort(asked, deadline));
      for (const secret of secrets) {
        if (!secret || known.has(secret)) continue;
        known.add(secret);
        scrubber.add(`${provider.type} credential`, secret, "credential");
      }
      return { ...request, headers: { ...request.headers, ...headers } };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof InputError) throw error;
      const reason = clip(scrubber.message(messageOf(error)), 500);
      throw new InputError({ message: `Cannot sign in to ${endpoint.name}: ${reason}`, help });
    }
  }

  // Now, so that missing credentials are found before anything is paid for.
  await authorize({ url: endpoint.url("/"), method: "POST", headers: {} }, new AbortController().signal);
  return authorize;
}
