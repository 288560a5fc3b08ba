import { pairsOf } from "../../base/cli/parse_flags.ts";
import { readText } from "../../base/host/files.ts";
import { addVersion } from "../add_version.ts";
import { NUNJUCKS } from "../read_body.ts";
import { isChat } from "../template.ts";
import type { PromptSyntax } from "../types.ts";
import { registryCommand } from "./_command.ts";
import { shortDigest } from "./_format.ts";

/** Some four million tokens: more than any model takes. */
const MAX_PROMPT_BYTES = 16 * 2 ** 20;

export default registryCommand({
  args: ["NAME", "FILE"],
  details:
    "The file is a text, or a list of chat messages in JSON or YAML. A variable is ${name}, or {{name}} in Nunjucks.",
  flags: {
    by: { type: "string", value: "WHO", help: 'Who adds it, kept as the metadata "author"' },
    meta: { type: "list", value: "KEY=VALUE", help: "Metadata to seal with the version" },
    syntax: {
      type: "string",
      choices: ["placeholders", "nunjucks"],
      help: "How to read the file (default: by what it has)",
    },
  },
  async run({ args: [name, file], flags: { by, meta = [], syntax: chosen }, warn }, registry) {
    const options = { by, file, syntax: chosen as PromptSyntax, metadata: pairsOf("--meta", meta, "ticket=OPS-12") };
    const added = await addVersion(registry, name, readText(file, "prompt", MAX_PROMPT_BYTES), options);
    const { created, version: { version, digest, syntax = "placeholders", variables, metadata, body } } = added;
    if (!created && meta.length > 0) warn("--meta was not stored: a version never changes");
    if (!chosen && syntax === "placeholders" && NUNJUCKS.test(body)) {
      warn('the file has ${name} placeholders, so its {{ }} and {% %} are plain text; "--syntax" says which to read');
    }
    const chat = isChat(added.version);
    if (!chat && /\.(json|ya?ml)$/i.test(file)) warn(`${file} is no list of chat messages, so it is sent as one text`);
    const kind = [syntax === "nunjucks" && "Nunjucks", chat && "chat messages"].filter(Boolean);
    const label = `${name}@${version} (${shortDigest(digest)})`;
    return {
      json: { name, version, digest, syntax, variables, metadata, created },
      text: () =>
        created
          ? `Added ${[label, ...kind].join(", ")}\nVariables: ${variables.join(", ") || "none"}`
          : `Nothing added: ${label} has this text already`,
    };
  },
});
