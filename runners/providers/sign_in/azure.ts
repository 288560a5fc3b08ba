import type { Credentials } from "./types.ts";

/** Microsoft Entra ID: a service principal in variables, a workload or managed identity, or the login of `az`. */
export async function azureCredentials(variables: Record<string, string>): Promise<Credentials> {
  const { ClientSecretCredential, DefaultAzureCredential, getBearerTokenProvider } = await import("@azure/identity");
  // The library reads only the process's own variables, and not those of a `.env` file.
  const { AZURE_TENANT_ID: tenant, AZURE_CLIENT_ID: client, AZURE_CLIENT_SECRET: secret } = variables;
  const options = { authorityHost: variables.AZURE_AUTHORITY_HOST || undefined };
  const credential = tenant && client && secret
    ? new ClientSecretCredential(tenant, client, secret, options)
    : new DefaultAzureCredential(options);
  const tokenOf = getBearerTokenProvider(credential, "https://cognitiveservices.azure.com/.default");
  return {
    async authorize() {
      const token = await tokenOf();
      return { headers: { authorization: `Bearer ${token}` }, secrets: [token] };
    },
  };
}
