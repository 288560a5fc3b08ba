import { extname } from "node:path";
import { writeAtomic } from "../../base/host/write_files.ts";
import { InputError } from "../../base/model/errors.ts";
import { count } from "../../base/model/text.ts";
import { exportPrompts } from "../export_prompts.ts";
import { registryCommand } from "./_command.ts";

export default registryCommand({
  details: "The file is replaced in one step, so a service may read it at any time. A broken seal leaves it as it was.",
  flags: { output: { type: "string", short: "o", value: "FILE.json", required: true, help: "The file to write" } },
  async run({ flags: { output }, warn }, registry) {
    if (extname(output).toLowerCase() !== ".json") {
      const message = `Cannot export the prompts to "${output}": they are written only as JSON`;
      throw new InputError({ message, help: "end the name with .json" });
    }
    const exported = await exportPrompts(registry);
    writeAtomic(output, `${JSON.stringify(exported, null, 2)}\n`);
    const served = Object.entries(exported.prompts).flatMap(([name, aliases]) =>
      Object.entries(aliases).map(([alias, { version, parts }]) => ({ name, alias, version, plain: Boolean(parts) }))
    );
    for (const { name, alias } of served.filter(({ plain }) => !plain)) {
      warn(`${name}@${alias} does more than fill in values, so it has no "parts": a service needs a template engine`);
    }
    const lines = served.map(({ name, alias, version }) => `  ${name}@${alias}: version ${version}`);
    return {
      json: { file: output, served },
      text: () => [`Wrote ${output}, with ${count(served.length, "alias", "aliases")}`, ...lines].join("\n"),
    };
  },
});
