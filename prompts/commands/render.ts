import { renderPrompt } from "../resolve.ts";
import { registryCommand } from "./_command.ts";
import { readValues } from "./_values.ts";

export default registryCommand({
  args: ["NAME@REF"],
  details: "REF is a version's number or an alias. A program should read --json, whose text is exact.",
  flags: { values: { type: "string", value: "FILE", help: "The values of the variables, in JSON or YAML" } },
  async run({ args: [reference], flags: { values } }, registry) {
    const rendered = await renderPrompt(registry, reference, values === undefined ? {} : await readValues(values));
    return { json: rendered, text: () => rendered.text };
  },
});
