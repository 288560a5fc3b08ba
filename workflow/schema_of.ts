import { toJsonSchema } from "@valibot/to-json-schema";
import type { GenericSchema } from "valibot";
import { InputError } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";

const SHAPES = new Map<string, () => Promise<GenericSchema>>([
  ["suite", async () => (await import("../suite/shape.ts")).suiteShape],
  ["policy", async () => (await import("../policy/shape.ts")).policyShape],
  ["change", async () => (await import("../change/shape.ts")).changeShape()],
]);

/** The JSON Schema of one kind of file. Checks that JSON Schema cannot state are left to driftgate itself. */
export async function schemaOf(kind: string): Promise<object> {
  const load = SHAPES.get(kind);
  if (!load) {
    const message = `Cannot print a schema: there is none for "${kind}"`;
    throw new InputError({ message, help: suggest(kind, SHAPES.keys()) });
  }
  return { title: `driftgate ${kind}`, ...toJsonSchema(await load(), { typeMode: "input", errorMode: "ignore" }) };
}
