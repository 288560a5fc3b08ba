import { toJsonSchema } from "@valibot/to-json-schema";
import type { GenericSchema } from "valibot";
import { command } from "../base/command.ts";
import { InputError } from "../base/errors.ts";
import { suggest } from "../base/nearest.ts";

const SHAPES = new Map<string, () => Promise<GenericSchema>>([
  ["suite", async () => (await import("../suite/shape.ts")).suiteShape],
  ["policy", async () => (await import("../policy/shape.ts")).policyShape],
  ["change", async () => (await import("../change/shape.ts")).changeShape],
]);

export default command({
  args: ["suite|policy|change"],
  details: 'For completion in an editor, save it and start the file with "# yaml-language-server: $schema=FILE".',
  flags: {},
  async run({ args: [kind] }) {
    const load = SHAPES.get(kind);
    if (!load) {
      throw new InputError({
        message: `Cannot print a schema: there is none for "${kind}"`,
        help: suggest(kind, SHAPES.keys()),
      });
    }
    // Checks that JSON Schema cannot state are left to driftgate itself.
    const stated = toJsonSchema(await load(), { typeMode: "input", errorMode: "ignore" });
    const schema = { title: `driftgate ${kind}`, ...stated };
    return { json: schema, text: () => JSON.stringify(schema, null, 2) };
  },
});
