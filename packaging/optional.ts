/**
 * The libraries that few people need, by what needs them. They stay out of the bundle. The npm package asks for them
 * when they are first used. The wheel holds them in files of their own, since its users have no npm.
 */
export const OPTIONAL: Record<string, string[]> = {
  "the queue": ["bullmq", "ioredis"],
  MCP: ["@modelcontextprotocol/client", "@modelcontextprotocol/server"],
};

/** The package of a specifier, like `ajv` of `ajv/dist/2020.js`. */
export function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

/** What needs a library, if it is an optional one. */
export function featureOf(specifier: string): string | undefined {
  return Object.keys(OPTIONAL).find((feature) => OPTIONAL[feature].includes(packageOf(specifier)));
}
