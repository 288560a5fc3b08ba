import { pairsOf } from "../../base/cli/parse_flags.ts";
import { readText } from "../../base/host/files.ts";
import { addVersion } from "../add_version.ts";
import { registryCommand } from "./_command.ts";
import { shortDigest } from "./_format.ts";

/** Some four million tokens: more than any model takes. */
const MAX_PROMPT_BYTES = 16 * 2 ** 20;

export default registryCommand({
  args: ["NAME", "FILE"],
  details: 'The variables are the ${name} placeholders in the file; \\${ is a literal "${".',
  flags: {
    by: { type: "string", value: "WHO", help: 'Who adds it, kept as the metadata "author"' },
    meta: { type: "list", value: "KEY=VALUE", help: "Metadata to seal with the version" },
  },
  async run({ args: [name, file], flags: { by, meta = [] }, warn }, registry) {
    const options = { by, file, metadata: pairsOf("--meta", meta, "ticket=OPS-12") };
    const added = await addVersion(registry, name, readText(file, "prompt", MAX_PROMPT_BYTES), options);
    const { created, version: { version, digest, variables, metadata, body } } = added;
    if (!created && meta.length > 0) warn("--meta was not stored: a version never changes");
    const mustache = /\{\{\s*(\w+)\s*\}\}/.exec(body);
    if (mustache) warn(`${mustache[0]} is plain text here: a placeholder is written \${${mustache[1]}}`);
    const label = `${name}@${version} (${shortDigest(digest)})`;
    return {
      json: { name, version, digest, variables, metadata, created },
      text: () =>
        created
          ? `Added ${label}\nVariables: ${variables.join(", ") || "none"}`
          : `Nothing added: ${label} has this text already`,
    };
  },
});
