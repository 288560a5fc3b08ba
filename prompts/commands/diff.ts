import { sha256 } from "../../base/model/digest.ts";
import { count } from "../../base/model/text.ts";
import { diffVersions, type VersionDiff } from "../diff_versions.ts";
import { EditedPromptVersionError } from "../errors.ts";
import { versionIn } from "../names.ts";
import { resolveRef } from "../resolve.ts";
import { variablesOf } from "../template.ts";
import type { PromptVersion, Registry } from "../types.ts";
import { describeVariables } from "../variable_change.ts";
import { registryCommand } from "./_command.ts";
import { shortDigest } from "./_format.ts";
import { readValues } from "./_values.ts";

const MAX_SHOWN_LINES = 80;

const CHANGES = {
  none: "the text is the same",
  whitespace: "only whitespace changed",
  reordered: "lines were only reordered",
  content: "the text changed",
};

export default registryCommand({
  args: ["NAME", "FROM", "TO"],
  details: "FROM and TO are version numbers or aliases.",
  flags: {
    values: { type: "string", value: "FILE", help: "Fill in the values from this JSON or YAML file first" },
    full: { type: "boolean", help: `Print every line, not only the first ${MAX_SHOWN_LINES}` },
  },
  async run({ args: [name, from, to], flags }, registry) {
    const values = flags.values === undefined ? undefined : await readValues(flags.values);
    const sides = [await readEvenIfEdited(registry, name, from), await readEvenIfEdited(registry, name, to)];
    const diff = await diffVersions(sides[0], sides[1], values);
    const problems = [...new Set(sides.flatMap(({ edit }) => edit ?? []))];
    const notes = problems.map((problem) => `${problem}. It is shown as it now reads.\n\n`).join("");
    return {
      code: problems.length > 0 ? 1 : 0,
      json: problems.length > 0 ? { ...diff, problems } : diff,
      text: () => notes + describe(diff, flags.full ? Infinity : MAX_SHOWN_LINES),
    };
  },
});

/** A version as it now reads, to look at and never to serve. `edit` is set if that is not what was sealed. */
async function readEvenIfEdited(
  registry: Registry,
  name: string,
  ref: string,
): Promise<PromptVersion & { edit?: string }> {
  try {
    return await resolveRef(registry, name, ref);
  } catch (error) {
    if (!(error instanceof EditedPromptVersionError)) throw error;
    const version = versionIn(ref) ?? (await registry.aliases.get(name, ref))!.to;
    const stored = (await registry.prompts.get(name, version))!;
    // The edit may have broken its Nunjucks too.
    const variables = await variablesOf(stored).catch(() => stored.variables);
    return { ...stored, version, digest: await sha256(stored.body), variables, edit: error.message };
  }
}

function describe(diff: VersionDiff, limit: number): string {
  const { name, from, to, lines } = diff;
  const change = CHANGES[diff.change] + (diff.rendered ? " with these values" : "");
  const [before, after] = [from, to].map(({ digest }) => shortDigest(digest));
  const digest = diff.digest_changed ? `digest moved (${before} -> ${after})` : `digest unchanged (${before})`;
  const value = (text: string | null): string => text === null ? "(none)" : JSON.stringify(text);
  const shown = lines.slice(0, limit);
  return [
    `${name} ${from.version} -> ${to.version}: ${digest}; ${change}`,
    ...diff.syntax ? [`Syntax: now ${diff.syntax}`] : [],
    `Variables: ${describeVariables(diff.variables) || "unchanged"}`,
    `Metadata:${diff.metadata.length > 0 ? "" : " unchanged"}`,
    ...diff.metadata.map((entry) => `  ${entry.key}: ${value(entry.from)} -> ${value(entry.to)}`),
    "",
    ...diff.change === "whitespace" ? shown.map(revealWhitespace) : shown,
    lines.length > limit ? `… ${count(lines.length - limit, "more line")}; --full prints everything` : "",
  ].join("\n");
}

function revealWhitespace(line: string): string {
  return /^[-+]/.test(line) ? line.replace(/\s/g, (space) => space === " " ? "·" : space === "\t" ? "→" : "°") : line;
}
