/**
 * The libraries that few people need, by what needs them. They stay out of the bundle. The npm package asks for them
 * when they are first used. The wheel holds them in files of their own, since its users have no npm.
 */
export const OPTIONAL: Record<string, string[]> = {
  "the queue": ["bullmq", "ioredis"],
  "MCP": ["@modelcontextprotocol/client", "@modelcontextprotocol/server"],
  // A library is asked for in the name of the first feature that lists it.
  "Gemini": ["@ai-sdk/google"],
  "Vertex AI": ["@ai-sdk/google", "google-auth-library"],
  "Bedrock": ["@ai-sdk/amazon-bedrock", "@aws-sdk/credential-provider-node", "aws4fetch"],
  "Azure without a key": ["@azure/identity"],
};

/** The package of a specifier, like `ajv` of `ajv/dist/2020.js`. */
export function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

/** What needs a library, if it is an optional one. */
export function featureOf(specifier: string): string | undefined {
  return Object.keys(OPTIONAL).find((feature) => OPTIONAL[feature].includes(packageOf(specifier)));
}
