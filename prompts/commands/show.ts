import { InputError } from "../../base/model/errors.ts";
import { clip } from "../../base/model/text.ts";
import { showVersion, type VersionDetails } from "../inspect.ts";
import { registryCommand } from "./_command.ts";
import { describeMove, shortTime } from "./_format.ts";

export default registryCommand({
  args: ["NAME"],
  flags: {
    version: { type: "count", min: 1, help: "The version to show" },
    alias: { type: "string", value: "ALIAS", help: "Show the version that this alias points at (default: current)" },
  },
  async run({ args: [name], flags: { version, alias } }, registry) {
    if (version && alias) {
      throw new InputError({ message: "Cannot show prompt: both --version and --alias are given", help: "keep one" });
    }
    const details = await showVersion(registry, name, version?.toString() ?? alias);
    return { json: details, text: () => describe(details) };
  },
});

function describe(details: VersionDetails): string {
  const section = (title: string, lines: string[]): string =>
    lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${clip(line, 10_000)}`)].join("\n") : `${title}: none`;
  return [
    `${details.name}@${details.version}`,
    `Digest: ${details.digest}`,
    `Added: ${shortTime(details.created_at)}`,
    `Aliases: ${details.aliases.join(", ") || "none"}`,
    ...details.syntax ? [`Syntax: ${details.syntax}`] : [],
    `Variables: ${details.variables.join(", ") || "none"}`,
    section("Metadata", Object.entries(details.metadata).map(([key, value]) => `${key}: ${value}`)),
    section("Evals", details.evals.map(({ verdict, run_id, at }) => `${verdict} at ${shortTime(at)}, run ${run_id}`)),
    section("Moves", details.moves.map(describeMove)),
    "---",
    details.body,
  ].join("\n");
}
