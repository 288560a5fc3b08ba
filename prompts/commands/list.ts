import type { Result } from "../../base/cli/command.ts";
import { table } from "../../base/model/text.ts";
import { listPrompts, listVersions, type VersionSummary } from "../inspect.ts";
import type { Registry } from "../types.ts";
import { registryCommand } from "./_command.ts";
import { describeMove, shortDigest, shortTime } from "./_format.ts";

export default registryCommand({
  args: ["[NAME]"],
  details: "With a name, checks the seal of every version, and exits 1 if one was edited.",
  flags: {},
  run: ({ args: [name] }, registry) => name === undefined ? allPrompts(registry) : onePrompt(registry, name),
});

async function allPrompts(registry: Registry): Promise<Result> {
  const prompts = await listPrompts(registry);
  const rows = prompts.map(({ name, versions, aliases }) => [
    name,
    versions,
    shortTime(aliases.map(({ at }) => at).sort().at(-1) ?? ""),
    aliases.map(({ alias, to }) => `${alias}=${to}`).join(", "),
  ]);
  return {
    json: { prompts },
    text: () =>
      rows.length > 0
        ? table([["PROMPT", "VERSIONS", "LAST MOVE", "ALIASES"], ...rows])
        : 'The registry holds no prompts. Add one with "add NAME FILE".',
  };
}

async function onePrompt(registry: Registry, name: string): Promise<Result> {
  const listing = await listVersions(registry, name);
  const { problems } = listing;
  return {
    code: problems.length > 0 ? 1 : 0,
    json: listing,
    text: () =>
      [
        table([["VERSION", "DIGEST", "ALIASES", "EVAL", "ADDED", "VARIABLES"], ...listing.versions.map(rowOf)]),
        listing.aliases.map(describeMove).join("\n"),
        problems.join("\n"),
      ].filter(Boolean).join("\n\n"),
  };
}

function rowOf(summary: VersionSummary): (string | number)[] {
  const aliases = summary.aliases.join(", ");
  if ("broken" in summary) return [summary.version, "BROKEN", aliases];
  const { version, digest, created_at, variables } = summary;
  const verdict = summary.eval?.verdict ?? "none";
  return [version, shortDigest(digest), aliases, verdict, shortTime(created_at), variables.join(", ")];
}
