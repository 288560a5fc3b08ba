import type { Credentials } from "./types.ts";

/** The AWS SDK's usual chain: keys in variables, a profile, single sign-on, a web identity, or the machine's role. */
export async function awsCredentials(variables: Record<string, string>, region: string): Promise<Credentials> {
  const { AwsV4Signer } = await import("aws4fetch");
  const identity = await identityIn(variables, region);
  return {
    async authorize(request) {
      const { accessKeyId, secretAccessKey, sessionToken } = await identity();
      const signer = new AwsV4Signer({
        ...request,
        accessKeyId,
        secretAccessKey,
        sessionToken,
        region,
        service: "bedrock",
      });
      const { headers } = await signer.sign();
      return { headers: Object.fromEntries(headers), secrets: [accessKeyId, secretAccessKey, sessionToken] };
    },
  };
}

interface Identity {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** The library reads only the process's own variables, and not those of a `.env` file. */
async function identityIn(
  variables: Record<string, string>,
  region: string,
): Promise<() => Promise<Identity> | Identity> {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_PROFILE: profile } = variables;
  if (accessKeyId && secretAccessKey && !profile) {
    return () => ({ accessKeyId, secretAccessKey, sessionToken: variables.AWS_SESSION_TOKEN || undefined });
  }
  const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
  return defaultProvider({ profile: profile || undefined, clientConfig: { region } });
}
